from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hewal.errors import HewalError
from hewal.models.conll import as_printed, as_tokens, read_corpus
from hewal.models.tags import phrases

from .corpora import save, sentence, sentences, visits

WORDS = st.text('ابپ۱2.،,;"«»()#%:O\N{ZERO WIDTH NON-JOINER}', min_size=1, max_size=4)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("conll") / "corpus.txt"

    def read(content, **options):
        path.write_bytes(content.encode())
        return [each._replace(document=None) for each in read_corpus(path, **options)]

    return read


@given(
    st.lists(sentences(WORDS), min_size=2, max_size=5),
    st.sampled_from(["\t", " ", "  ", " \t"]),
    st.sampled_from(["\n", "\r\n", " \n", "\r"]),
    st.sampled_from(["", "\N{ZERO WIDTH NO-BREAK SPACE}", "\n\n", "# made by a tool\n", "-DOCSTART- -X- O\n\n"]),
    st.sampled_from([str, str.lower, lambda tag: tag.replace("-", "_").replace("DATE", "DAT")]),
)
def test_every_way_of_saving_reads_the_same(read, corpus, separator, line_end, start, spell):
    corpus = [*corpus, sentence("plain")]  # `a, O` alone would be a spreadsheet's row
    blocks = [
        "".join(f"{word}{separator}{spell(tag)}{line_end}" for word, tag in zip(words, tags, strict=True))
        for words, tags, _ in corpus
    ]
    assert read(start + line_end.join(blocks)) == corpus


@given(st.lists(st.sampled_from(["ا", "O", "B-PER", "I-LOC", "\t", " ", "\n", "\n", ",", '"', "#", "\0"])).map("".join))
def test_any_file_gives_clean_sentences_or_a_plain_error(read, content):
    try:
        corpus = read(content)
    except HewalError as error:
        assert "corpus.txt" in str(error)
        return
    for words, tags, _ in corpus:
        assert len(words) == len(tags) > 0
        assert all(word and word == word.strip() for word in words)
        assert all(tags[name.start].startswith("B-") for name in phrases(tags))


def test_written_corpora_read_back(tmp_path):
    corpus = [sentence('می_رود " #|B-ORG'), sentence("خرم_آباد|B-LOC .")]  # goes; Khorramabad
    for separator in "\t ":
        found = read_corpus(save(tmp_path / "a.txt", corpus, separator))
        assert [each[:2] for each in found] == [each[:2] for each in corpus]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a b-pers\nb i-pers\nc B_TIM\nd B-MON\ne I_PCT", "a|B-PER b|I-PER c|B-TIME d|B-MONEY e|B-PERCENT"),
        ("a S-LOC\nb B-LOC\nc E-LOC\nd U-ORG", "a|B-LOC b|B-LOC c|I-LOC d|B-ORG"),
        ("a PER\nb PER\nc O", "a|B-PER b|I-PER c"),
        ("-DOCSTART- -X- O\na -X- _ B-PER\nb -X- _ O", "a|B-PER b"),
        ("a\tNOUN\tB-PER\nb c\tVERB\tO", "a|B-PER b_c"),
        ("1\ta\tB-PER\n2\tb\tO", "a|B-PER b"),
        ('Word,Tag\na,B-PER\n",",O\n"""",O', 'a|B-PER , "'),
        ("tag,word,remark\nB-PER,a,\nO,b,LOC", "a|B-PER b"),
        ("a, B-PER\nb, O", "a|B-PER b"),
        ('"a"\t"B-PER"\n""""\tO\n"\tO', 'a|B-PER " "'),
        ("Our labels, May\n\nword;label\na;B-PER\nb;O", "a|B-PER b"),
    ],
)
def test_other_layouts(read, content, expected):
    assert read(content) == [sentence(expected)]


def test_a_space_among_tabs(read):
    assert read("a\tO\n\n" * 600 + "b c B-LOC\n")[-1] == sentence("b_c|B-LOC")


def test_the_aga_tools_sentences_end_at_full_stops(read):
    assert read("a B-PER\n. I-PER\nb I-PER\n. O\nc O\n. O\nd O\n") == [
        sentence("a|B-PER .|I-PER b|I-PER ."),
        sentence("c ."),
        sentence("d"),
    ]
    assert read("a O\n. O\nb O\n\nc O\n") == [sentence("a . b"), sentence("c")]


def test_nsurls_faults_are_repaired_and_counted(read):
    repairs = Counter()
    faults = "\tO\na\tB-DAT\nb\tI-DATO\nc\tB-PER\nO\nd\tI-LOC\nend\nکار</موجودیت> و\ne\tOB-ORG\nشدO\n\n"
    found = read(faults + "x\tO\n" * 40, repairs=repairs)
    assert found[:4] == [*map(sentence, ["a|B-DATE b|I-DATE", "c|B-PER", "d|B-LOC end", "e شد"])]
    assert repairs.total() == 8


@pytest.mark.parametrize("line", ["b B-LOCC", "b", "b X-PER", "# B-PERR", "B-PER", "b\tc"])
def test_a_line_that_cant_be_read_is_named(read, line):
    with pytest.raises(HewalError, match=r"corpus\.txt, line 2"):
        read(f"a O\n{line}\n" + "c O\n" * 50)


def test_a_title_is_not_taken_for_an_untagged_word(read):
    with pytest.raises(HewalError, match="line 1"):
        read("Title\n" + "c\tO\n" * 50)


def test_labels_that_a_language_lacks_are_counted(read):
    repairs = Counter()
    assert read("a B-fac\nb I-fac\nc B-loc", labels=["LOC"], repairs=repairs) == [sentence("a b c|B-LOC")]
    assert repairs == {"FACILITY names, read as O": 1}


def test_folders_are_read_once_in_natural_order(tmp_path):
    for name in ("10", "2", "sub/1", ".hidden"):
        save(tmp_path / f"{name}.txt", [sentence(name)])
    (tmp_path / "README.md").write_text("About these files.")
    found = read_corpus([tmp_path, tmp_path / "2.txt"])
    assert [each.words for each in found] == [("2",), ("10",), ("sub/1",)]
    assert len({each.document for each in found}) == 3


def test_a_long_file_is_no_single_article(tmp_path):
    assert {each.document for each in read_corpus(save(tmp_path / "a.txt", visits(301)))} == {None}


def test_a_folder_never_mixes_training_and_test_sets(tmp_path):
    save(tmp_path / "train/1.txt", visits(2))
    save(tmp_path / "test.txt", visits(2))
    with pytest.raises(HewalError, match="both a training set and a test set"):
        read_corpus(tmp_path)


def test_words_and_tags_in_two_folders(tmp_path):
    tokens, gold = tmp_path / "test-tokens", tmp_path / "test-gold"
    for path, content in [(tokens / "A-1.txt", "a b\n.\nc\n"), (gold / "A-1.gold", "B-LOC\nO\nB-DAT\n\n")]:
        path.parent.mkdir()
        path.write_text(content)
    for paths in ([gold], [tokens], [tokens, gold], [gold, tokens], [tmp_path]):
        assert read_corpus(paths) == [sentence("a_b|B-LOC . c|B-DATE", str(gold / "A-1.gold"))]
    (tokens / "A-1.txt").write_text("a\n\nc\n")
    with pytest.raises(HewalError, match="out of step at line 2"):
        read_corpus(gold)
    (tokens / "A-1.txt").unlink()
    with pytest.raises(HewalError, match="tags but no words"):
        read_corpus(gold)


@pytest.mark.parametrize(("content", "message"), [(b"", "no labelled sentences"), ("a O".encode("utf-16"), "UTF-8")])
def test_files_that_are_no_corpus(tmp_path, content, message):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(HewalError, match=message):
        read_corpus(tmp_path)


@pytest.mark.parametrize(
    "printed",
    ["a، b: «c (d)».", 'a "b" c "d".', 'a b".', "10:30 a 5% b - c / d؟", "a ['b'] c!"],
)
def test_text_is_printed_as_in_a_newspaper(printed):
    spaced = "".join(each if each.isalnum() else f" {each} " for each in printed)
    assert as_printed(sentence(spaced)).text == printed


@given(sentences(WORDS), st.sampled_from([as_printed, as_tokens]))
def test_spans_hold_their_words(labelled, join):
    text, spans = join(labelled)
    assert text.replace(" ", "") == "".join(labelled.words)
    assert [(text[start:end].replace(" ", ""), label) for start, end, label in spans] == [
        ("".join(labelled.words[start:end]), label) for start, end, label in phrases(labelled.tags)
    ]


def test_the_real_corpora(shared):
    def size(path, **options):
        corpus = read_corpus(shared / "data/ner" / path, **options)
        return len(corpus), sum(len(each.words) for each in corpus)

    assert size("agackner") == (2136, 55239)
    assert size("nsurl2019/test-gold") == (4350, 144526)
    repairs = Counter()
    size("nsurl2019/train/600K", repairs=repairs)
    # 395 lines without a tab, 9 malformed tags and 7 empty tokens
    assert repairs.total() - repairs["names that start with I-"] == 395 + 9 + 7
