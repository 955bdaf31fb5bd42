"""Which languages to retrain, and on which base corpus."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import HewalError
from ..models.conll import read_corpus
from ..models.fetch import STORE_FOLDER, training_corpus
from ..text.detect import detect_language
from ..text.languages import LANGUAGES
from ..warehouse.gazetteer.accepted import accepted_names
from ..warehouse.store import Store
from .verdicts import verdicts


def base_corpora(store: Store, language: str | None, given: Sequence[Path]) -> dict[str, tuple[Path, ...]]:
    if given:
        detected = detect_language(" ".join(word for each in read_corpus(given) for word in each.words))
        if language and detected not in (None, language):
            raise HewalError(f"The corpus is in {LANGUAGES[detected].name}, not {LANGUAGES[language].name}.")
        if not (language := language or detected):
            raise HewalError("The corpus doesn't look like Sorani or Farsi: if it is, add --language.")
        return {language: tuple(given)}
    fetched = {each: path for each in LANGUAGES if (path := training_corpus(store.root / STORE_FOLDER, each))}
    worked_on = [each for each in LANGUAGES if verdicts(store, each) or accepted_names(store, each)]
    wanted = [language] if language else worked_on
    if missing := [each for each in wanted or ([] if fetched else LANGUAGES) if each not in fetched]:
        raise HewalError(
            f"There is no base corpus for {' or '.join(missing)}, so nothing was changed: "
            "run `hewal corpus fetch`, or name one with --corpus."
        )
    if not wanted:
        raise HewalError("Nobody has reviewed a sentence or accepted a name yet, so there is nothing new to learn.")
    return {each: (fetched[each],) for each in wanted}
