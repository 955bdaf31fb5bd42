import hashlib
import io
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from hewal.errors import HewalError
from hewal.models.conll import read_corpus
from hewal.models.fetch import LARGEST_FILE, PARTS, fetch, training_corpus
from tests.conftest import hewal

from .corpora import save, visits

needs_bsdtar = pytest.mark.skipif(not shutil.which("bsdtar"), reason="needs bsdtar")


def packed(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


# bsdtar goes by content, so a zip stands in for the RAR archive.
STAND_INS = [
    b"a B-PER\r\n. O\r\n\r\nb O\r\n",
    packed({"NER/300K/1.txt": "c\tB_LOC\n", "NER/600K/news1.txt": "d\tB-ORG\n"}),
    packed({"A-0.txt": "e\n"}),
    packed({"A-0.gold": "B-DAT\n"}),
]


@pytest.fixture
def upstream(tmp_path):
    root, parts = tmp_path / "upstream", []
    for part, content in zip(PARTS, STAND_INS, strict=True):
        (root / part.url_path).parent.mkdir(parents=True, exist_ok=True)
        (root / part.url_path).write_bytes(content)
        parts.append(part._replace(sha256=hashlib.sha256(content).hexdigest()))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url, saved = f"http://127.0.0.1:{server.server_port}", tmp_path / "saved"

        def run(*names, **options):
            return list(fetch(saved, names, base_url=url, parts=parts, **options))

        yield SimpleNamespace(root=root, url=url, saved=saved, fetch=run)
        server.shutdown()


def words(path):
    return [word for each in read_corpus(path) for word in each.words]


@needs_bsdtar
def test_both_corpora_are_downloaded_once_even_by_two_runs_at_a_time(upstream):
    assert training_corpus(upstream.saved, "fa") is None
    (upstream.saved / ".fetching/ready").mkdir(parents=True)  # as a killed run leaves it
    with ThreadPoolExecutor() as pool:
        messages = [each for run in [pool.submit(upstream.fetch) for _ in range(2)] for each in run.result()]
    assert sum("checksum verified" in each for each in messages) == sum("already" in each for each in messages) == 4
    assert words(training_corpus(upstream.saved, "ckb")) == ["a", ".", "b"]
    assert words(training_corpus(upstream.saved, "fa")) == ["c", "d"]
    assert words(upstream.saved / "nsurl2019/test-gold") == ["e"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.write_bytes(b"a B-LOC\n"), "wrong SHA-256"),
        (lambda file: file.unlink(), "Couldn't get http.*not found"),
        (lambda file: file.write_bytes(bytes(LARGEST_FILE + 1)), "over 20 MB"),
    ],
)
def test_a_bad_download_leaves_the_earlier_copy(upstream, tmp_path, spoil, message):
    upstream.fetch("agackner", source=save(tmp_path / "mine.txt", visits(3)))
    spoil(upstream.root / PARTS[0].url_path)
    with pytest.raises(HewalError, match=message):
        upstream.fetch("agackner")
    assert len(read_corpus(upstream.saved)) == 3


def test_the_missing_program_is_named(upstream, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(HewalError, match="needs the program bsdtar"):
        upstream.fetch("nsurl2019")


def test_an_unpacked_folder_needs_no_program(upstream, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    save(tmp_path / "mine/NER/300K/1.txt", visits(2))
    messages = upstream.fetch(source=tmp_path / "mine")
    assert [each.split()[0] for each in messages] == ["Skipped", "Saved", "Skipped", "Skipped"]
    assert "no checksum" in messages[1]
    assert len(read_corpus(training_corpus(upstream.saved, "fa"))) == 2


def test_a_local_copy_is_checked(upstream, tmp_path):
    assert "checksum verified" in upstream.fetch("agackner", source=upstream.root)[0]
    for name, message in [(PARTS[0].file_name, "wrong SHA-256"), ("notes.txt", "line 1")]:
        (tmp_path / name).write_text("Not a corpus")
        with pytest.raises(HewalError, match=message):
            upstream.fetch("agackner", source=tmp_path / name)
    with pytest.raises(HewalError, match="has none of"):
        upstream.fetch("nsurl2019", source=tmp_path / "notes.txt")


def test_a_users_own_folder_is_never_replaced(upstream):
    mine = save(upstream.saved / "agackner/mine.txt", visits(1))
    with pytest.raises(HewalError, match="left alone"):
        upstream.fetch("agackner")
    assert mine.exists()


def test_the_command_holds_a_mirror_to_the_pinned_checksum(upstream, store):
    result = hewal("corpus", "fetch", "agackner", "--base-url", upstream.url, "--store", store.root, check=False)
    assert result.returncode == 1
    assert PARTS[0].sha256 in result.stderr


@needs_bsdtar
def test_the_real_archives(upstream, shared, store):
    real = shared / "data/ner/nsurl2019"
    for part in PARTS[1:]:
        shutil.copyfile(real / "archives" / part.file_name, upstream.root / part.url_path)
    hewal("corpus", "fetch", "nsurl2019", "--base-url", upstream.url, "--store", store.root)

    def contents(folder):
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()}

    for part in ("train", "test-tokens", "test-gold"):
        assert contents(store.root / "corpora/nsurl2019" / part) == contents(real / part)
