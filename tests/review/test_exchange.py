import json
from xml.etree import ElementTree

import pytest

from hewal.review import labels, settings
from hewal.review.verdicts import verdicts
from hewal.warehouse.articles import Articles
from hewal.warehouse.store import Store
from tests.conftest import article, hewal

from .work import annotated, annotation, counted, gold, result, rows


@pytest.fixture
def tasks(run, tmp_path):
    assert run("review", "export", "--out", tmp_path / "tasks.json", "--limit", 10).exit_code == 0
    return json.loads((tmp_path / "tasks.json").read_text())


@pytest.fixture
def send(run, tmp_path):
    def send(content, *options, **store):
        path = tmp_path / "done"
        path.write_text(content if isinstance(content, str) else json.dumps(content), newline="")
        return run("review", "import", path, *options, **store)

    return send


def standing(store):
    return {each.sentence.text: each.spans for each in verdicts(store)}


def test_label_studio_round_trip(news, tasks, send, tmp_path):
    config = ElementTree.parse(tmp_path / "tasks.config.xml")
    assert {"PER", "MONEY"} < {label.get("value") for label in config.iter("Label")}
    assert "direction: rtl" in config.findtext("Style")
    assert sum(not task["predictions"] for task in tasks) == 2

    assert "Imported 0" in send(tasks).stderr
    assert "Imported 10" in send(annotated(tasks)).stderr
    before = rows(news, "FROM labels")
    assert "Imported 0" in send(annotated(tasks)).stderr
    assert rows(news, "FROM labels") == before
    for verdict in verdicts(news):
        assert counted(news, verdict.sentence) == [(*span, "review") for span in gold(verdict.sentence.text)]
    assert labels.progress(news, "fa", "Label Studio user 1") == (10, 10, 2, 0)

    send(annotated(tasks[:1], result=[], updated_at="2026-06-02T10:00:00Z"))
    send(annotated(tasks))
    assert standing(news)[tasks[0]["data"]["text"]] == ()


@pytest.mark.parametrize("fields", [{"was_cancelled": True}, {"parent_prediction": 7, "lead_time": None}])
def test_what_nobody_reviewed_is_no_label(news, tasks, send, fields):
    assert "10: not reviewed" in send(annotated(tasks, **fields)).stderr
    assert not standing(news)


def test_faulty_tasks_are_named_and_the_rest_is_kept(news, tasks, send):
    done = annotated(tasks)
    values = [task["annotations"][0]["result"][0]["value"] for task in done]
    values[0]["end"] = 900
    values[1]["start"] += 1
    values[8]["start"] += 0.0
    values[2]["labels"] = ["ANIMAL"]
    del values[3]["labels"], values[9]["text"]
    done[4]["data"]["text"] += " و"
    done[5]["annotations"] = 3
    outcome = send([*done, "no task"])
    assert "Refused 7" in str(outcome.exception)
    assert [f"Task {number} " in outcome.stderr for number in range(1, 12)] == [True] * 6 + [False] * 4 + [True]
    assert standing(news) == {task["data"]["text"]: gold(task["data"]["text"]) for task in done[6:]}


def test_two_annotations_of_a_task_can_disagree(news, tasks, send):
    (done,) = annotated(tasks[9:])
    done["annotations"].append(annotation("") | {"completed_by": {"id": 2, "email": "baran@example.org"}})
    assert "several annotations" in str(send([done], "--annotator", "Ava").exception)
    send([done])
    assert rows(news, "SELECT annotator, status FROM labels ORDER BY 1") == [
        ("Label Studio user 1", "disputed"),
        ("baran@example.org", "disputed"),
    ]


def test_offsets_are_code_points(run, send, tmp_path):
    store = Store.open(tmp_path / "emoji", create=True)
    text = "📰 شهردار از تهران به خانه رفت."  # The mayor went home from Tehran.
    Articles(store).add([article(1, f"خبر\n{text}", "fa")])
    run("review", "export", "--out", tmp_path / "one.json", store=store.root)
    one = json.loads((tmp_path / "one.json").read_text())
    in_utf16 = result("." + text, gold("." + text))
    assert "doesn't fit" in send(annotated(one, result=in_utf16), store=store.root).stderr
    send(annotated(one), store=store.root)
    assert rows(store, "SELECT spans[1].surface, sentence_start FROM labels") == [("تهران", 4)]


@pytest.mark.parametrize(
    ("content", "message"),
    [('[{"text": "a", "label": []}]', "JSON-MIN"), ('[{"data": ', "not valid JSON"), ("a b c\n", "line 1")],
)
def test_a_wrong_file_gets_one_sentence(store, tmp_path, content, message):
    (tmp_path / "file").write_text(content)
    outcome = hewal("review", "import", tmp_path / "file", "--store", store.root, check=False)
    assert outcome.returncode == 1 and message in outcome.stderr and outcome.stderr.count("\n") == 1


def as_aga_saves_it(content):
    return "\r\n".join(line for line in content.splitlines() if line and not line.startswith('" '))


@pytest.mark.parametrize("saved", [str, as_aga_saves_it, lambda content: "\ufeff" + content.replace(" ", "\t")])
def test_conll_round_trip(run, send, tmp_path, saved):
    store = Store.open(tmp_path / "quotes", create=True)
    # A headline with a tatweel for a dash and no stop; quotes; a sign at the end: "Bread prices rose to 5%".
    texts = ["سفر ـ تازه وزیر به تهران", 'او گفت: "شیراز را دوست دارم" و رفت.', "رشد قیمت نان در تبریز رسید به 5%"]
    Articles(store).add([article(1, "\n".join(texts), "fa")])
    settings.set_double_share(store, 0)
    run("review", "export", "--format", "conll", "--out", tmp_path / "out.conll", store=store.root)
    exported = (tmp_path / "out.conll").read_text()
    assert "تهران B-LOC\n" in exported

    assert "3: unchanged" in send(saved(exported), store=store.root).stderr
    assert not standing(store)

    tags = {"شیراز": "B-ORG", "5": "B-PERCENT", "%": "I-PERCENT"}
    words = [line.partition(" ")[0] for line in exported.splitlines()]
    edited = "\n".join(word and f"{word} {tags.get(word, 'B-LOC' if word == 'تهران' else 'O')}" for word in words)
    for _ in range(2):
        send(saved(edited), "--annotator", "Ava", "--reviewed", store=store.root)
    found = rows(store, "SELECT text, [(each.surface, each.label) FOR each IN spans] FROM labels")
    assert dict(found) == dict(zip(texts, [[("تهران", "LOC")], [("شیراز", "ORG")], [("5%", "PERCENT")]], strict=True))
    assert len(found) == 3


def test_only_changed_conll_sentences_count_unless_told(news, run, send, tmp_path):
    run("review", "export", "--format", "conll", "--out", tmp_path / "out.conll", "--limit", 10)
    edited = (tmp_path / "out.conll").read_text().replace(" O\n", " B-MONEY\n", 1)
    own = "او O\nبه O\nکرج B-LOC\nرفت O\n"  # He went to Karaj.
    outcome = send(edited + own)
    assert "Imported 1 " in outcome.stderr and "Sentence 11" in outcome.stderr and outcome.exit_code == 1
    assert "Imported 10 " in send(edited + own, "--reviewed").stderr
    assert standing(news)["او به کرج رفت"] == ((6, 9, "LOC"),)


@pytest.mark.parametrize("file_format", ["conll", "label-studio"])
def test_an_export_never_replaces_labels_that_were_not_imported(run, tmp_path, file_format):
    path = tmp_path / "out"
    export = "review", "export", "--format", file_format, "--out", path, "--limit", 3
    assert run(*export).exit_code == 0 == run(*export).exit_code
    text = path.read_text()
    work = text.replace(" O\n", " B-MONEY\n", 1) if file_format == "conll" else json.dumps(annotated(json.loads(text)))
    path.write_text(work)
    assert "import it first" in str(run(*export).exception) and path.read_text() == work
    run("review", "import", path, "--annotator", "Shilan")
    assert run(*export).exit_code == 0 and path.read_text() != work


def test_one_person_is_not_asked_for_a_second_reading_for_ever(news, run, send, tmp_path):
    settings.set_double_share(news, 1)
    given = []
    for _ in range(3):
        run("review", "export", "--language", "fa", "--out", tmp_path / "tasks.json", "--limit", 2)
        send(annotated(tasks := json.loads((tmp_path / "tasks.json").read_text())))
        given.append({task["data"]["sentence_id"] for task in tasks})
    assert given[0] == given[1] and given[0].isdisjoint(given[2])


def test_the_ending_conll_chooses_that_format(run, tmp_path):
    run("review", "export", "--language", "fa", "--limit", 1, "--out", tmp_path / "tasks.conll")
    assert " O\n" in (tmp_path / "tasks.conll").read_text() and not list(tmp_path.glob("*.xml"))
