import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from hewal.errors import HewalError
from hewal.web import server
from hewal.web.app import create_app
from hewal.web.guard import Guard
from tests.conftest import hewal

from .serving import served

TOKEN = "correct-horse-battery"


def send(site, path="/search", method="GET", body=None, **headers):
    connection = HTTPConnection(urlsplit(site).netloc, timeout=60)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    connection.close()
    return response


def test_it_listens_on_loopback_and_allows_only_its_own_files(site):
    assert site.startswith("http://127.0.0.1:")
    for path in ("/search", "/nowhere", "/static/base.css"):
        policy = send(site, path).headers["Content-Security-Policy"]
        assert {word for rule in policy.split(";") for word in rule.split()[1:]} == {"'self'", "'none'"}
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9", "127.0.0.1:8450", "[::1]:8450"])
def test_loopback_names_are_served_on_any_port_so_that_tunnels_work(site, host):
    assert send(site, Host=host).status == 200


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.example", "a@localhost", "192.0.2.1", "[", ""]
)
def test_foreign_hosts_are_refused(site, host):
    for path in ("/", "/static/base.css"):
        assert send(site, path, Host=host).status in (400, 403)


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1", ""])
def test_foreign_origins_are_refused(site, origin):
    assert send(site, Origin=site).status == 200
    assert send(site, Origin=origin).status == 403


def test_other_sites_may_link_but_not_load_or_post(site):
    assert send(site, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document").status == 200
    assert send(site, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="image").status == 403
    assert send(site, method="POST", Sec_Fetch_Site="same-site", Sec_Fetch_Dest="document").status == 403


def test_the_guard_covers_every_route_of_every_blueprint(news):
    app = create_app(news, Guard(TOKEN))
    client, routes = app.test_client(), app.url_map.bind("localhost")
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint != "static"]
    assert any("POST" in rule.methods for rule in rules)
    for rule in rules:
        for method in rule.methods:
            values = {name: "ckb" if name == "language" else 1 for name in rule.arguments}
            path = routes.build(rule.endpoint, values, method=method)
            foreign = {"Authorization": f"Bearer {TOKEN}", "Origin": "http://other.example"}
            assert client.open(path, method=method).status_code == 401, rule
            assert client.open(path, method=method, headers=foreign).status_code == 403, rule


def test_a_token_is_given_once_and_leaves_the_address(news):
    with served(news, "--token", TOKEN, "--allow-host", "Desk.example") as site:
        for wrong in ("/", "/?token=", f"/?token={TOKEN}x", "/?token=%D9%87", "/?csv=top"):
            refused = send(site, wrong)
            assert refused.status == 401 and "هەولێر" not in refused.text
        signed_in = send(site, f"/search?q=Erbil&token={TOKEN}")
        assert (signed_in.status, signed_in.headers["Location"]) == (303, "/search?q=Erbil")
        cookie = signed_in.headers["Set-Cookie"]
        assert "HttpOnly" in cookie and "SameSite" in cookie and TOKEN not in cookie
        cookie = cookie.split(";")[0]
        assert "هەولێر" in send(site, "/search?q=Erbil", Cookie=cookie).text
        assert send(site, Cookie=cookie + "0").status == 401

        form = {"Content_Type": "application/x-www-form-urlencoded"}
        assert send(site, "/sql", "POST", f"token={TOKEN}", **form).headers["Location"] == "/sql"
        assert send(site, f"/%2Fother.example?token={TOKEN}").headers["Location"] == "/other.example"
        hosts = {"desk.example": 200, "192.0.2.1:8450": 200, "other.example": 403}
        assert {host: send(site, Host=host, Authorization=f"Bearer {TOKEN}").status for host in hosts} == hosts
        assert send(site, Host="desk.example", Origin="https://desk.example", Cookie=cookie).status == 200


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "0.0.0.0"}, "needs a token"),
        ({"host": ""}, "needs a token"),
        ({"host": "::"}, "needs a token"),
        ({"allowed_hosts": ["desk.example"]}, "needs a token"),
        ({"host": "0.0.0.0", "token": ""}, "at least 16"),
        ({"token": "short"}, "at least 16"),
    ],
)
def test_it_will_not_listen_elsewhere_without_a_good_token(news, monkeypatch, options, cause):
    monkeypatch.setattr(server, "_listen", lambda *_: pytest.fail("it went on to listen"))
    with pytest.raises(HewalError, match=cause):
        server.serve(news, **options)


def test_a_busy_port_and_a_missing_store_are_explained(news, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = hewal("serve", "--store", news.root, "--port", taken.getsockname()[1], check=False)
    assert busy.returncode and "already in use" in busy.stderr
    assert "There is no store" in hewal("serve", "--store", tmp_path / "none", check=False).stderr
