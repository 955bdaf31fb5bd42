import pytest

from hewal.review import uploads
from hewal.text.languages import LANGUAGES
from hewal.warehouse.gazetteer import actions
from hewal.web.annotate.guideline import guideline
from hewal.web.app import create_app
from tests.annotate.annotator import NAMES, add_candidates
from tests.entities.tagged import counts


@pytest.fixture
def client(store):
    client = create_app(store).test_client()
    client.post("/annotate/name", data={"name": "<i>Shilan"})
    return client


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_page_opens_on_an_empty_store_with_its_guideline(client, language):
    guide = guideline(language)
    for task in ("candidates", "sentences", "files", "agreement", "settle", "guideline"):
        text = client.get(f"/annotate/{language}/{task}").text
        assert guide["title"] in text and "&lt;i&gt;Shilan" in text
    for task, nothing in [("candidates", []), ("sentences", None), ("settle", None)]:
        answer = client.post(f"/annotate/{language}/{task}/next", json={"who": "Shilan", "skipped": 0}).json
        assert answer["candidates" if task == "candidates" else "task"] == nothing


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_guideline_names_and_shows_every_label(language):
    guide, labels = guideline(language), set(LANGUAGES[language].labels)
    assert {label for rule in guide["rules"] for _, label in rule["pieces"] if label} == labels
    assert labels <= guide["words"].keys()


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("ckb/sentences/next", {"who": " "}),
        ("ckb/sentences/next", []),
        ("ckb/sentences/save", {"who": "a", "id": "gone", "spans": []}),
        ("ckb/sentences/save", {"who": "a", "id": "gone", "spans": [[1]]}),
        ("ckb/sentences/skip", {"who": "a", "id": "\ud800"}),
        ("ckb/sentences/undo", {"who": "a"}),
        ("ckb/candidates/decide", {"who": "a", "id": "E1", "name": "a", "label": "PER", "seen": 0, "action": "merge"}),
        ("files/1/tag", {"who": "a", "position": 2, "tag": "O", "seen": 0}),
        ("files/1/page", {"page": 2}),
        (f"files/{10**30}/page", {"page": 1}),
    ],
)
def test_a_bad_request_gets_a_sentence(client, store, path, body):
    uploads.add(store, "a.txt", b"one two", "ckb", "a")
    response = client.post(f"/annotate/{path}", json=body)
    assert response.status_code == 400 and response.json["error"].endswith(".")


def test_the_name_form_leads_only_to_these_pages(client):
    response = client.post("/annotate/name", data={"name": "Shilan", "then": "//elsewhere.invalid/"})
    assert response.location == "/annotate/"


def test_nobody_undoes_the_decision_of_another(client, store):
    add_candidates(store, NAMES[:2])
    change = actions.reject(store, NAMES[0], "ckb", who="Karwan").number
    assert client.post("/annotate/ckb/candidates/undo", json={"who": "Shilan", "change": change}).status_code == 403
    assert NAMES[0] not in counts(store)
