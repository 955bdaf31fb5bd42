import io
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hewal.errors import HewalError
from hewal.models.conll import read_corpus
from hewal.review import uploads
from hewal.review.upload_formats import LARGEST_BYTES, read_upload
from hewal.web.app import create_app

# Azad Karim went to "Koya". It rained.
CONLL = 'ئازاد\tB-PER\nکەریم\tI-PER\nچووە\tO\n"\tO\nکۆیە\tB-LOC\n"\tO\n.\tO\n\nباران\tO\nباری\tO\n\n'


def add(store, text=CONLL, language="ckb", who="Shilan"):
    return uploads.add(store, "news.txt", text.encode(), language, who).id


def tags(store, number):
    return " ".join(word.tag for word in uploads.page(store, number, 1)[1])


@pytest.mark.parametrize(
    "saved",
    [CONLL, "\N{BYTE ORDER MARK}" + CONLL.replace("\n", "\r\n"), CONLL.replace("\t", " ").replace("\n\n", "\n")],
    ids=["plain", "windows", "aga"],
)
def test_conll_comes_back_as_it_went_in(store, saved):
    assert uploads.as_conll(store, add(store, saved))[1] == CONLL


def test_plain_text_is_cut_into_words_and_sentences():
    found, notes = read_upload("a.txt", "نرخ ٢.٥ بوو. باران باری\r\nسەردێڕ".encode(), "ckb")
    assert [each.words for each in found] == [("نرخ", "٢.٥", "بوو", "."), ("باران", "باری"), ("سەردێڕ",)]
    assert {tag for each in found for tag in each.tags} == {"O"} and not notes


def test_a_word_on_each_line_is_taken_as_cut_already():
    found, _ = read_upload("a.txt", "د.\nئازاد\n\nباران\n".encode(), "ckb")
    assert [each.words for each in found] == [("د.", "ئازاد"), ("باران",)]


def test_faults_are_mended_and_foreign_labels_kept_with_a_note(store):
    upload = uploads.add(store, "a.txt", "ئازاد I-PER\nئێوارە B-TIM\n".encode(), "ckb", "Shilan")
    assert tags(store, upload.id) == "B-PER B-TIME"
    assert "start with I- (1)" in upload.notes and "TIME names, kept" in upload.notes


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "has no words"),
        (CONLL.encode("utf-16"), "not UTF-8"),
        (b"a\0b\0", "not UTF-8"),
        (CONLL.replace("B-LOC", "B-LCO").encode(), "news.txt, line 5"),
        (b"a " * LARGEST_BYTES, "over 5 MB"),
    ],
    ids=["empty", "utf-16", "binary", "mistyped", "large"],
)
def test_a_bad_file_is_refused_by_name(store, content, cause):
    with pytest.raises(HewalError, match=cause) as error:
        uploads.add(store, "news.txt", content, "ckb", "Shilan")
    assert str(error.value).startswith("news.txt") and not uploads.listing(store)


@pytest.mark.parametrize(
    ("position", "tag", "expected"),
    [
        (0, "B-ORG", "B-ORG I-ORG O O B-LOC O O O O"),
        (0, "O", "O B-PER O O B-LOC O O O O"),
        (2, "I-PER", "B-PER I-PER I-PER O B-LOC O O O O"),
        (2, "I-LOC", "B-PER I-PER B-LOC O B-LOC O O O O"),
    ],
)
def test_a_tag_carries_the_rest_of_its_name(store, position, tag, expected):
    uploads.set_tag(store, number := add(store), position, tag, "Shilan", 0)
    assert tags(store, number) == expected


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 8), st.sampled_from(["O", "B-PER", "I-PER", "I-LOC"])), min_size=8))
def test_no_presses_leave_an_invalid_sequence(store, presses):
    number = add(store)
    for position, tag in presses:
        assert uploads.set_tag(store, number, position, tag, "Shilan", 0)[2:] == tag[2:]
        lines = ["", *uploads.as_conll(store, number)[1].split("\n")]
        for before, line in pairwise(each.partition("\t")[2] for each in lines):
            assert not line.startswith("I-") or before[2:] == line[2:]


def test_a_name_never_runs_into_the_next_sentence(store):
    uploads.set_tag(store, number := add(store), 6, "B-PER", "Shilan", 0)
    assert uploads.set_tag(store, number, 7, "I-PER", "Shilan", 0) == "B-PER"


def test_a_tag_that_was_not_seen_is_not_overwritten(store):
    uploads.set_tag(store, number := add(store), 1, "I-PER", "Shilan", 0)
    uploads.set_tag(store, number, 2, "I-PER", "Shilan", 0)
    with pytest.raises(uploads.OvertakenError, match="Shilan"):
        uploads.set_tag(store, number, 0, "B-ORG", "Karwan", 0)
    assert tags(store, number).startswith("B-PER I-PER I-PER")
    uploads.set_tag(store, number, 0, "B-ORG", "Karwan", uploads.page(store, number, 1)[0].revision)
    assert tags(store, number).startswith("B-ORG I-ORG I-ORG")


def test_each_language_has_its_own_tags(store):
    with pytest.raises(HewalError, match="Farsi has no tag"):
        uploads.set_tag(store, add(store, language="fa"), 0, "B-MISC", "Mina", 0)


def test_uploading_again_finds_the_work_and_work_is_never_removed(store):
    uploads.set_tag(store, number := add(store), 2, "B-ORG", "Shilan", 0)
    other = add(store, who="Karwan")
    assert add(store) == number != other
    with pytest.raises(HewalError, match="worked on"):
        uploads.remove(store, number)
    uploads.remove(store, other)
    assert [each.id for each in uploads.listing(store)] == [number]


def test_the_form_takes_more_than_other_requests_and_names_its_limit(store):
    client = create_app(store).test_client()
    client.post("/annotate/name", data={"name": "Shilan"})

    def upload(content):
        return client.post("/annotate/ckb/files", data={"file": (io.BytesIO(content), "هەواڵ.txt")})

    assert upload(CONLL.encode() + b" " * 1_500_000).status_code == 303
    assert (
        "%D9%87%DB%95%D9%88%D8%A7%DA%B5.conll" in client.get("/annotate/files/1/conll").headers["Content-Disposition"]
    )
    refused = upload(b" " * 3 * LARGEST_BYTES)
    assert refused.status_code == 413 and "over 5 MB" in refused.text


def test_the_sorani_corpus_survives_the_round_trip(store, shared, tmp_path):
    corpus = shared / "data/ner/agackner/sentences.txt"
    upload = uploads.add(store, corpus.name, corpus.read_bytes(), "ckb", "Shilan")
    (tmp_path / "back.conll").write_text(uploads.as_conll(store, upload.id)[1], encoding="utf-8")
    assert [each[:2] for each in read_corpus(tmp_path / "back.conll")] == [each[:2] for each in read_corpus(corpus)]
