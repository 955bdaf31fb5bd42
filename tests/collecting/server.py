"""A news site on loopback whose every answer a test can script."""

import subprocess
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote

from hewal.crawler.crawl import crawl
from hewal.crawler.plan import Options
from hewal.crawler.site import Site
from hewal.crawler.sources import BUILT_IN
from hewal.jobs.demo.site import Story, feed, nastooh_page
from hewal.warehouse.articles import read_segment
from tests.conftest import HEWAL

NOW = datetime.now(UTC).replace(microsecond=0)


class Answer(NamedTuple):
    status: int = 200
    body: str | bytes = ""
    headers: tuple = ()
    cut_short: bool = False
    with_length: bool = True


def redirect(location):
    return Answer(302, headers=(("Location", location),))


class Server(ThreadingHTTPServer):
    """An answer is a page, a status, an Answer, a function that gives one, or a list of them whose last repeats."""

    request_queue_size = 64

    def __init__(self, answers):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers, self.otherwise = answers, 404
        self.requests, self.times, self.agents, self.cookies = [], [], set(), set()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""

    def article_requests(self):
        return [path for path in self.requests if path.startswith("/news/")]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path = unquote(self.path)
        self.server.requests.append(path)
        self.server.times.append(time.monotonic())
        self.server.agents.add(self.headers["User-Agent"])
        self.server.cookies.add(self.headers["Cookie"])
        answer = self.server.answers.get(path, self.server.otherwise)
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        answer = answer() if callable(answer) else answer
        if not isinstance(answer, Answer):
            answer = Answer(answer) if isinstance(answer, int) else Answer(200, answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body), **dict(answer.headers)}
        for name, value in headers.items():
            if answer.with_length or name != "Content-Length":
                self.send_header(name, str(value))
        self.end_headers()
        self.close_connection = answer.cut_short or not answer.with_length
        with suppress(OSError):
            self.wfile.write(body[: len(body) // 2] if answer.cut_short else body)

    def log_message(self, *_):
        pass


def story(number, age=timedelta(hours=1)):
    # "News n from Tehran"; "The lead of news n"; "The mayor of Tehran went to Shiraz and opened n schools."
    paragraphs = [f"لید خبر {number}", f"شهردار تهران به شیراز رفت و {number} مدرسه را افتتاح کرد."]
    return Story(f"خبر {number} از تهران", paragraphs, "استان", NOW - age - timedelta(seconds=number))


def news(numbers):
    """A site in Mehr's markup, with a feed of these articles."""
    stories = {f"/news/{number}/slug": story(number) for number in numbers}
    return {"/rss": feed(stories)} | {path: nastooh_page(each) for path, each in stories.items()}


def crawl_all(store, servers, **options):
    """Each crawl starts a process, so tests crawl several servers at once, each as another source."""
    sites = [Site(BUILT_IN[name], server.url) for name, server in servers.items()]
    return {outcome.source: outcome for outcome in crawl(store, sites, Options(**{"delay": 0} | options))}


def crawl_mehr(store, server, **options):
    return crawl_all(store, {"mehr": server}, **options)["mehr"]


def stored(store, source=None):
    rows = [row for segment in store.segments() for row in read_segment(store, segment)[0].to_pylist()]
    return [row for row in rows if source in (None, row["source"])]


def mehr_at(server, store):
    return ["mehr", "--base-url", server.url, "--delay", "0", "--store", str(store.root)]


def start(*arguments):
    return subprocess.Popen([*HEWAL, *map(str, arguments)], stderr=subprocess.PIPE, text=True)


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
