"""The fast CRF as a system. With a teacher, it also learns from the teacher's labels of news."""

from collections.abc import Sequence

from ...errors import HewalError
from .. import teaching, training
from ..crf import Crf
from ..examples import Example, words_in
from ..opening import tagger_of
from .jobs import Job
from .settings import Training


def check(how: Training) -> None:
    if how.teacher and not how.unlabelled:
        raise HewalError(f"The store has no {how.language} article for the teacher to label: import or crawl some.")


def train(examples: Sequence[Example], how: Training, job: Job) -> Crf:
    lessons = []
    if how.teacher:
        untaught = tagger_of(job.part(how._replace(teacher=None, unlabelled=(), calibrate=False)))
        sentences = teaching.doubtful(untaught, how.unlabelled, words_in(examples))
        lessons = teaching.labelled(tagger_of(job.part(how.teacher)), sentences, job.progress)
    options = {"seed": how.seed, "progress": job.progress, "calibrate": how.calibrate, "lessons": lessons}
    return training.train(examples, how.language, how.recipe or "shipped", **options).crf
