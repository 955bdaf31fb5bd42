"""Labelled corpora in CoNLL's layout: a word and its tag on each line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from typing import NamedTuple, TextIO

from ..errors import HewalError
from .conll_lines import Break, Token, parse, read_lines
from .examples import Example, Span
from .tags import bio_tags, phrases, read_tag

# A file with more sentences than this is a collection, not an article.
LONGEST_DOCUMENT = 300

_CLOSES = re.compile(r"""["']?[.،,؛;:؟?!…)\]}»”’][.،,؛;:؟?!…)\]}»”’"']*""")
_OPENERS = tuple("([{«“‘")
_STRAIGHT_QUOTES = ('"', "'")


class Sentence(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]
    document: str | None = None  # the same for all sentences of an article; None where articles aren't marked


def read_corpus(
    paths: Path | str | Iterable[Path | str], labels: Collection[str] | None = None, repairs: Counter[str] | None = None
) -> list[Sentence]:
    """The sentences in these files and folders, with clean BIO tags.

    Names whose label is not among `labels` become O. That, and each repair of a faulty line, is counted in `repairs`.
    """
    paths = [Path(paths)] if isinstance(paths, Path | str) else [Path(path) for path in paths]
    repairs = Counter() if repairs is None else repairs
    files = {file.resolve(): file for path in paths for file in _files(path)}
    sentences, read = [], set()
    for file in files.values():
        if file.resolve() not in read:
            sources, lines = _labelled_lines(file)
            read.update(source.resolve() for source in sources)
            items = list(parse(sources[0], lines, repairs))
            items = _break_at_stops(items) if len(sources) == 1 else items
            sentences += _sentences(sources[0], items, labels, repairs)
    if not sentences:
        raise HewalError(f"There are no labelled sentences in {', '.join(map(str, paths))}.")
    return sentences


def write_corpus(sentences: Iterable[Sentence], file: TextIO, separator: str = "\t") -> None:
    for sentence in sentences:
        file.writelines(f"{word}{separator}{tag}\n" for word, tag in zip(sentence.words, sentence.tags, strict=True))
        file.write("\n")


def as_tokens(sentence: Sentence) -> Example:
    """The words joined by single spaces."""
    return _example(sentence, *join_words(sentence.words, printed=False))


def as_printed(sentence: Sentence) -> Example:
    """The words as a newspaper prints them: punctuation attached, and quotes and brackets close to what they hold."""
    return _example(sentence, *join_words(sentence.words, printed=True))


def join_words(words: Sequence[str], *, printed: bool) -> tuple[str, list[tuple[int, int]]]:
    """The text, and where each word starts and ends in it."""
    pieces, offsets, position = [], [], 0
    attached = _attached(words) if printed else [index == 0 for index in range(len(words))]
    for word, is_attached in zip(words, attached, strict=True):
        pieces.append(word if is_attached else f" {word}")
        position += len(pieces[-1])
        offsets.append((position - len(word), position))
    return "".join(pieces), offsets


def _attached(words: Sequence[str]) -> Iterator[bool]:
    """For each word, whether no space comes before it."""
    open_quotes: set[str] = set()
    holds_next = True
    for index, word in enumerate(words):
        if word in _STRAIGHT_QUOTES:
            # A sentence may begin inside a quotation, so its last mark never opens one.
            closes = word in open_quotes or all(map(_CLOSES.fullmatch, words[index + 1 : index + 3]))
            yield holds_next or closes
            open_quotes ^= {word}
            holds_next = not closes
            continue
        after_number = index > 0 and words[index - 1][-1].isdigit()
        before_number = index + 1 < len(words) and words[index + 1][0].isdigit()
        joins = after_number and before_number and word in (":", "/")  # 10:30, 1396/2/29
        yield holds_next or joins or (after_number and word in ("%", "٪")) or bool(_CLOSES.fullmatch(word))
        holds_next = joins or word.endswith(_OPENERS)
        open_quotes ^= {quote for quote in _STRAIGHT_QUOTES if word.count(quote) % 2}


def _example(sentence: Sentence, text: str, offsets: list[tuple[int, int]]) -> Example:
    spans = (Span(offsets[start][0], offsets[end - 1][1], label) for start, end, label in phrases(sentence.tags))
    return Example(text, tuple(spans))


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise HewalError(f"There is no corpus at {path}.")
    if not path.is_dir():
        return [path]
    parts = {found[0] for child in path.iterdir() if (found := re.match("train|test", child.name.lower()))}
    if len(parts) > 1:
        raise HewalError(f"{path} holds both a training set and a test set: name the one that you mean.")

    def is_data(file: Path) -> bool:
        hidden = any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
        return file.is_file() and not hidden and not file.name.upper().startswith(("README", "LICEN"))

    def natural_order(file: Path) -> list[str | int]:
        return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", str(file)))]

    return sorted(filter(is_data, path.rglob("*")), key=natural_order)


def _labelled_lines(file: Path) -> tuple[list[Path], list[str]]:
    """A file's lines, and the files that they came from. NSURL's test set keeps tags and words in two files."""
    lines = read_lines(file)
    filled = [line for line in lines if line.strip()]
    only_tags = bool(filled) and all(map(read_tag, filled))
    if only_tags and (words_file := _partner(file, "gold", "tokens", ".txt")):
        return [file, words_file], _side_by_side(words_file, read_lines(words_file), file, lines)
    if only_tags:
        raise HewalError(f"{file} has tags but no words: put NSURL's folder of tokens beside its gold folder.")
    if not any("\t" in line for line in filled) and (tags_file := _partner(file, "tokens", "gold", ".gold")):
        return [tags_file, file], _side_by_side(file, lines, tags_file, read_lines(tags_file))
    return [file], lines


def _partner(file: Path, kind: str, other_kind: str, suffix: str) -> Path | None:
    folder = file.absolute().parent
    beside = folder.parent / re.sub(kind, other_kind, folder.name, flags=re.IGNORECASE)
    candidates = (place / name for place in (folder, beside) for name in (file.stem + suffix, file.name))
    return next((path for path in candidates if path.is_file() and not path.samefile(file)), None)


def _side_by_side(words_file: Path, words: list[str], tags_file: Path, tags: list[str]) -> list[str]:
    pairs = list(zip_longest(map(str.strip, words), map(str.strip, tags), fillvalue=""))
    for number, (word, tag) in enumerate(pairs, 1):
        if bool(word) != bool(tag):
            raise HewalError(f"{words_file} and {tags_file} are out of step at line {number}.")
    return [f"{word}\t{tag}" for word, tag in pairs]


def _break_at_stops(items: list[Token | Break]) -> list[Token | Break]:
    """The AGA tool drops blank lines, so in a file without them a full stop ends a sentence."""
    places = [index for index, item in enumerate(items) if isinstance(item, Token)]
    if not places or Break.BLANK_LINE in items[places[0] : places[-1]]:
        return items
    stop = Token(".", "O")
    return [each for item in items for each in ([item, Break.BLANK_LINE] if item == stop else [item])]


def _sentences(
    path: Path, items: list[Token | Break], labels: Collection[str] | None, repairs: Counter[str]
) -> Iterator[Sentence]:
    numbered, document, sentence = [], 0, 0
    for item in items:
        if isinstance(item, Token):
            numbered.append(((document, sentence), item))
        else:
            sentence += 1
            document += item is Break.DOCUMENT
    lengths = Counter(document for document, _ in {key for key, _ in numbered})
    for (document, _), group in groupby(numbered, key=lambda pair: pair[0]):
        tokens = [token for _, token in group]
        names = phrases([token.tag for token in tokens])
        repairs.update("names that start with I-" for name in names if tokens[name.start].tag[0] == "I")
        kept = [name for name in names if labels is None or name.label in labels]
        repairs.update(f"{name.label} names, read as O" for name in names if labels and name.label not in labels)
        name = f"{path}#{document}" if document else str(path)
        yield Sentence(
            tuple(token.word for token in tokens),
            bio_tags(kept, len(tokens)),
            name if lengths[document] <= LONGEST_DOCUMENT else None,
        )
