import gzip
import os
import random
import shutil
import signal
import ssl
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import timedelta
from email.utils import format_datetime
from itertools import pairwise
from pathlib import Path

import pytest

from hewal.crawler.choosing import set_paused
from hewal.crawler.fetching import ATTEMPTS
from hewal.crawler.identity import article_id
from hewal.crawler.ledger import Ledger
from hewal.crawler.sources import nastooh
from hewal.jobs.demo.site import feed, nastooh_page, sitemap
from hewal.warehouse.articles import Articles
from tests.conftest import hewal

from .server import NOW, Answer, Server, crawl_all, crawl_mehr, mehr_at, news, redirect, start, stored, story, wait_for

CHALLENGE = "<html><script>var __arcsjs = 1</script><p>Transferring to the website...</p></html>"


def numbers(store, source=None):
    return sorted(int(article["url"].split("/")[4]) for article in stored(store, source))


def listening_ports(parent):
    """Those of the crawler that this process started."""
    (child,) = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    held = set()
    for descriptor in Path(f"/proc/{child}/fd").iterdir():
        with suppress(FileNotFoundError):
            held.add(str(descriptor.readlink()))
    sockets = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    ours = [each for each in sockets if f"socket:[{each[9]}]" in held]
    assert ours
    return [each[1] for each in ours if each[3] == "0A"]


def test_nothing_is_fetched_twice(store, serve):
    """Neither an article, nor a link that redirects to one, nor one that an operator removed."""
    answers = news([1, 2, 3, 4, 5])
    answers["/news/1/new-slug"], answers["/news/1/slug"] = answers["/news/1/slug"], redirect("/news/1/new-slug")
    answers["/news/9"], answers["/news/2/slug"] = answers["/news/2/slug"], redirect("https://www.mehrnews.com/news/9")
    answers["/news/3/slug"] = redirect("/news/4/slug")
    answers["/rss"] = Answer(200, answers["/rss"], (("Set-Cookie", "visitor=1; Path=/"),))
    server = serve(answers)
    assert crawl_mehr(store, server).stored == 4
    assert numbers(store) == [1, 4, 5, 9]
    assert server.cookies == {None}  # with cookies on, Scrapy downloads a list of domain suffixes

    Articles(store).remove([article_id("mehr", outlet_id="5")])
    server.requests.clear()
    assert str(crawl_mehr(store, server)) == "mehr: 0 new articles."
    assert "/rss" in server.requests and not server.article_requests()


def test_robots_txt(store, serve):
    servers = {
        "mehr": serve(
            news([1, 2]) | {"/robots.txt": "User-agent: hewal\nDisallow: /news/2\n\nUser-agent: *\nAllow: /"}
        ),
        "isna": serve(news([1, 2]) | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.4"}),
        "irna": serve(news([1]) | {"/robots.txt": 503}),
        "hamshahri": serve(news([1]) | {"/robots.txt": "User-agent: *\nDisallow: /"}),
        "khabaronline": serve(news([1]) | {"/robots.txt": "User-agent: *\nCrawl-delay: 86400"}),
    }
    outcomes = crawl_all(store, servers, since=NOW.date() - timedelta(1))
    assert (servers["mehr"].article_requests(), outcomes["mehr"].dropped) == (["/news/1/slug"], {"robots": 1})
    times = servers["isna"].times  # a busy machine only makes the whole longer
    assert outcomes["isna"].stored == 2 and times[-1] - times[0] > 0.4 * (len(times) - 2)
    for name, cause in [
        ("irna", "keep out (HTTP 503)"),
        ("hamshahri", "robots.txt forbids"),
        ("khabaronline", "86,400 seconds"),
    ]:
        assert set(servers[name].requests) == {"/robots.txt"} and cause in outcomes[name].failure


def test_retry_after(store, serve):
    soon, late = news([1]), news([1])
    soon["/news/1/slug"] = [Answer(429, headers=(("Retry-After", 1),)), soon["/news/1/slug"]]
    late["/news/1/slug"] = Answer(503, headers=(("Retry-After", format_datetime(NOW + timedelta(hours=5))),))
    servers = {"mehr": serve(soon), "irna": serve(late)}
    outcomes = crawl_all(store, servers)
    asked = [at for path, at in zip(servers["mehr"].requests, servers["mehr"].times, strict=True) if "/news/1" in path]
    assert outcomes["mehr"].stored == 1 and [b - a >= 0.99 for a, b in pairwise(asked)] == [True]
    assert servers["irna"].article_requests() == ["/news/1/slug"] and "Retry-After" in outcomes["irna"].failure

    servers["irna"].requests.clear()
    assert "Retry-After" in crawl_all(store, servers)["irna"].failure
    assert not servers["irna"].requests


def test_bad_pages_are_counted_and_the_rest_stored(store, serve, tmp_path):
    elsewhere = serve(news([1]))
    (tmp_path / "local.html").write_text(nastooh_page(story(2)))
    bomb = Answer(200, gzip.compress(b"<p>" + b"a" * (20 << 20), 1), (("Content-Encoding", "gzip"),))
    bad = [
        redirect(f"{elsewhere.url}/news/1/slug"), redirect((tmp_path / "local.html").as_uri()), bomb, "a" * (9 << 20),
        CHALLENGE, Answer(403, "x", (("cf-mitigated", "challenge"),)), redirect("/news/7/slug"), 404, redirect("/"),
        "<div>" * 5000, Answer(200, b"\x89PNG\0\0", (("Content-Type", "image/png"),)),
    ]  # fmt: skip
    answers = news(range(1, 14)) | {f"/news/{number}/slug": each for number, each in enumerate(bad, 1)}
    answers["/"] = f'<html><a href="{elsewhere.url}/news/1/slug">x</a><a href="/news/12/slug">x</a></html>'
    legacy = nastooh_page(story(13)).replace("utf-8", "windows-1256").replace("ی", "ي").encode("cp1256")
    answers["/news/13/slug"] = Answer(200, legacy, (("Content-Type", "text/html"),))

    outcome = crawl_mehr(store, serve(answers))

    assert numbers(store) == [12, 13] and "خبر 13 از تهران" in {article["title"] for article in stored(store)}
    assert outcome.dropped == {"off_host": 2, "too_large": 2, "challenge": 2, "redirect_loop": 1, "not_found": 2,
                               "too_complex": 1, "not_an_article": 1}  # fmt: skip
    assert not elsewhere.requests and not outcome.failure


def test_a_page_sent_with_no_length_is_believed_only_when_it_is_whole(store, serve):
    pages = news([1, 2, 3])
    one, two, three = (pages[f"/news/{number}/slug"] for number in (1, 2, 3))
    pages["/news/1/slug"] = Answer(200, one, with_length=False)
    pages["/news/2/slug"] = [Answer(200, each, with_length=False) for each in (two[: two.index("شیراز")], two)]
    pages["/news/3/slug"] = Answer(200, three.removesuffix("</body></html>"), with_length=False)  # valid HTML
    server = serve(pages)
    crawl_mehr(store, server)
    assert sorted(article["text"] for article in stored(store)) == ["\n".join(story(n).paragraphs) for n in (1, 2, 3)]
    assert [server.requests.count(f"/news/{number}/slug") for number in (1, 2, 3)] == [1, 2, ATTEMPTS]


def test_a_failing_source_says_why_and_stops_no_other(store, serve):
    with Server({}) as closed:
        pass
    challenging, blank = serve(), serve()
    challenging.otherwise, challenging.answers["/rss"] = CHALLENGE, news([1])["/rss"]
    blank.otherwise = "<html><p>Nothing here</p></html>"
    servers = {"mehr": serve(news([1])), "isna": challenging, "irna": closed, "hamshahri": blank, "yjc": serve()}
    set_paused(store, ["bbc"], True)
    outcomes = crawl_all(store, servers | {"bbc": (paused := serve())})
    assert [article["source"] for article in stored(store)] == ["mehr"] and not outcomes["mehr"].failure
    for name, cause in {
        "isna": "challenge",
        "irna": "connection refused",
        "hamshahri": "no link",
        "yjc": "404",
    }.items():
        assert cause in outcomes[name].failure
    assert not paused.requests and "paused" in str(outcomes["bbc"])

    result = hewal("crawl", *mehr_at(closed, store), check=False)
    assert result.returncode == 1 and "connection refused" in result.stderr


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_an_unknown_certificate_is_refused(store, tmp_path):
    pem = tmp_path / "own.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1",
                    "-keyout", pem, "-out", pem], check=True, capture_output=True)  # fmt: skip
    context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Server(news([1]))
    context.load_cert_chain(pem)
    server.socket, server.url = (
        context.wrap_socket(server.socket, server_side=True),
        server.url.replace("http", "https"),
    )
    with server:
        assert "certificate" in crawl_mehr(store, server).failure
    assert not server.requests


def test_tries_are_bounded_but_an_outage_uses_none(store, serve):
    whole = news([1, 2, 3, 4])
    one_broken = serve(whole | {"/news/1/slug": 500})
    pages_down = serve({"/rss": whole["/rss"]})
    all_down = serve({"/rss": [news([1])["/rss"], 503]})
    pages_down.otherwise = all_down.otherwise = 503
    pages_down.answers["/robots.txt"] = all_down.answers["/robots.txt"] = 404
    servers = {"mehr": one_broken, "isna": pages_down, "irna": all_down}
    for server in (pages_down, all_down):
        server.answers |= dict.fromkeys(["/", "/sitemap/news/sitemap.xml"], 404)
    for _ in range(5):
        outcomes = crawl_all(store, servers, since=NOW.date() - timedelta(1))
        assert [name for name, outcome in outcomes.items() if outcome.failure] == ["isna", "irna"]
    assert one_broken.requests.count("/news/1/slug") == 4 * ATTEMPTS  # and now it rests
    assert {(source, tries) for source, _, _, tries, _ in Ledger(store).dropped()} == {
        ("mehr", 4),
        ("isna", 0),
        ("irna", 0),
    }

    for server in servers.values():  # by now, the feeds have moved on
        server.answers, server.otherwise = whole | news([5]), 404
    crawl_all(store, servers)
    assert [numbers(store, name) for name in servers] == [[2, 3, 4, 5], [1, 2, 3, 4, 5], [1, 5]]
    assert crawl_mehr(store, one_broken, retry=True).stored == 1


def test_a_week_by_default_and_more_with_since(store, serve):
    ages = {1: 0.1, 2: 4, 3: 12, 4: 12, 5: 40}
    stories = {number: story(number, timedelta(days)) for number, days in ages.items()}

    def listed(*wanted):
        return {f"/news/{number}": stories[number] for number in wanted}

    def index(*entries):
        return sitemap(dict(entries)).replace("urlset", "sitemapindex").replace("url>", "sitemap>")

    def links(*wanted):
        return "<html>" + "".join(f'<a href="{path}">x</a>' for path in listed(*wanted))

    pages = {path: nastooh_page(each) for path, each in listed(*ages).items()} | {"/rss": feed(listed(1, 5))}
    day = {number: (each.published + timedelta(hours=3.5)).date() for number, each in stories.items()}
    archive = {number: nastooh.day_archive(day[number]) for number in ages}
    servers = {
        "mehr": serve(pages | {nastooh.day_sitemap(day[n[0]]): sitemap(listed(*n)) for n in [(2,), (3, 4), (5,)]}),
        "isna": serve(pages | {archive[2].format(page=1): links(2), archive[3].format(page=1): links(3)}
                      | dict.fromkeys([archive[3].format(page=page) for page in range(2, 300)], links(4))),
        "irna": serve(pages | {
            "/sitemap/news/sitemap.xml": index(("/new.xml.gz", stories[2]), ("/old.xml", stories[3])),
            "/new.xml.gz": gzip.compress(sitemap(listed(2, 3)).encode()), "/old.xml": sitemap(listed(4, 5))}),
        "hamshahri": serve(pages | {"/": links(5)}),  # an undated link is fetched, however old its story
    }  # fmt: skip
    crawl_all(store, servers)
    assert [numbers(store, name) for name in servers] == [[1, 2], [1, 2], [1, 2], [1, 5]]
    assert "/old.xml" not in servers["irna"].requests

    servers["mehr"].requests.clear()
    crawl_all(store, servers)
    assert not [path for path in servers["mehr"].requests if path.startswith("/sitemap/1")]

    crawl_all(store, servers, since=NOW.date() - timedelta(14))
    assert [numbers(store, name) for name in servers][:3] == [[1, 2, 3, 4]] * 3
    assert archive[3].format(page=4) not in servers["isna"].requests


def test_limit_takes_the_newest_and_leaves_the_rest_waiting(store, serve):
    server = serve(news(range(1, 11)))
    hewal("crawl", *mehr_at(server, store), "--limit", 3)
    assert numbers(store) == [1, 2, 3] and len(server.article_requests()) == 3
    server.answers["/rss"] = feed({})
    assert crawl_mehr(store, server).stored == 7


def test_killed_after_three_of_ten_while_another_run_overlaps(store, serve):
    pages, release = news(range(1, 11)), threading.Event()
    held = {f"/news/{number}/slug": lambda: release.wait(300) and 503 for number in range(4, 11)}
    server = serve(pages | held)
    with start("crawl", *mehr_at(server, store)) as process:
        wait_for(lambda: len(stored(store)) == 3)
        assert sys.platform != "linux" or not listening_ports(process.pid)  # Scrapy's consoles run any Python
        assert "another run" in str(crawl_mehr(store, server))
        process.kill()
    release.set()
    server.answers = pages
    assert crawl_mehr(store, server).stored == 7
    assert numbers(store) == list(range(1, 11))
    assert [server.requests.count(f"/news/{number}/slug") for number in (1, 2, 3)] == [1, 1, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the crawler through /proc")
def test_a_crawler_that_hangs_is_killed_and_reported(store, serve, monkeypatch):
    def freeze():
        children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
        (crawler,) = [each for each in children if b"crawler.process" in Path(f"/proc/{each}/cmdline").read_bytes()]
        os.kill(int(crawler), signal.SIGSTOP)
        monkeypatch.setattr("hewal.crawler.crawl._LONGEST_SILENCE", 0.5)
        return 503

    assert "hung" in crawl_mehr(store, serve(news([1]) | {"/news/1/slug": freeze})).failure
    assert "hung" in Ledger(store).records()["mehr"].failure


def test_a_flaky_crawl_that_is_killed_twice_stores_every_article_once(store, serve):
    count, chance = int(os.environ.get("HEWAL_TEST_PAGES", 300)), random.Random(3)
    stories = {f"/news/{number}/slug": story(number) for number in range(1, count + 1)}
    faults = []

    def flaky(page):
        def answer():
            if chance.random() >= 0.05:
                return page
            cut = Answer(200, page, cut_short=True, with_length=chance.random() < 0.5 or not page.startswith("<"))
            faults.append(chance.choice([429, 503, cut]))
            return faults[-1]

        return answer

    pages = {path: nastooh_page(each) for path, each in stories.items()}
    pages |= {"/sitemap/news/sitemap.xml": sitemap(stories), "/robots.txt": "User-agent: *\nAllow: /"}
    server = serve({path: flaky(page) for path, page in pages.items()})
    for share in (0.3, 0.5):
        server.requests.clear()
        with start("crawl", *mehr_at(server, store)) as process:
            wait_for(lambda share=share: len(server.requests) > share * count)
            process.kill()
        assert len(stored(store)) < count
    hewal("crawl", *mehr_at(server, store))
    assert len(faults) > count / 40
    assert sorted(article["text"] for article in stored(store)) == sorted(
        "\n".join(s.paragraphs) for s in stories.values()
    )
