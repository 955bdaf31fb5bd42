"""Several systems as one CRF, whose scores and transitions are the weighted means of theirs."""

from collections.abc import Sequence

import numpy as np

from ...text.tokens import Tokens
from ...text.words import Words
from ..crf import Crf
from ..examples import Example
from ..model import Model
from ..opening import tagger_of
from ..recipes import SHIPPED
from .jobs import Job
from .settings import Training
from .trained import BARRED, Scorer, Trained, barred


def train(_examples: Sequence[Example], how: Training, job: Job) -> Trained:
    members, language = [job.part(member) for member, _ in how.members], how.language
    weights = [weight for _, weight in how.members]
    tags = [tag for tag in members[0].tags if all(tag in member.tags for member in members)]
    transitions = _mean(
        [_only(tags, member, _only(tags, member, member.transitions).T).T for member in members], weights
    )
    return Trained(
        "ensemble",
        {"members": ["crf" if isinstance(member, Crf) else "trained" for member in members], "weights": weights},
        {f"{number}/{name}": each for number, member in enumerate(members) for name, each in member.arrays.items()},
        language=language,
        tags=tags,
        transitions=np.where(barred(tags), np.float32(BARRED), transitions),
        common_words=members[0].common_words,
        carry=SHIPPED[language].carry,
        floor=SHIPPED[language].floor,
    )


def scorer(model: Trained) -> Scorer:
    taggers = []
    for number, kind in enumerate(model.settings["members"]):
        arrays = {name.partition("/")[2]: each for name, each in model.tensors.items() if name.startswith(f"{number}/")}
        taggers.append(tagger_of((Crf if kind == "crf" else Trained).of(model.language, arrays)))

    def score(tokens: Tokens, words: Words) -> np.ndarray:
        scores = [_only(model.tags, each.model, each.scores(tokens, words)) for each in taggers]
        return _mean(scores, model.settings["weights"])

    return score


def _mean(matrices: Sequence[np.ndarray], weights: Sequence[float]) -> np.ndarray:
    return np.tensordot(np.array(weights, np.float32) / sum(weights), matrices, axes=1)


def _only(tags: list[str], member: Model, matrix: np.ndarray) -> np.ndarray:
    """The columns of the tags that all members know: a CRF may have learned more from its bylines."""
    return matrix[:, [member.tags.index(tag) for tag in tags]]
