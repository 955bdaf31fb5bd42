"""Runs trainings in a work folder, so that a finished one is reused and a stopped one resumes."""

import fcntl
import hashlib
import json
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ...errors import HewalError
from ..crf import Crf
from ..examples import Example
from ..folders import model_file
from ..model import replacing
from ..opening import read_model
from ..training import check_learnable
from . import module_of
from .settings import Training
from .trained import Trained


class Job:
    """One training. Its folder is named after its settings and its sentences."""

    def __init__(self, how: Training, examples: Sequence[Example], work: Path, progress: bool = False) -> None:
        self.how, self._examples, self._work, self.progress = how, examples, work, progress
        digest = hashlib.sha256(json.dumps([version("hewal"), how, examples]).encode()).hexdigest()
        self.folder = work / f"{how.system}-{digest[:12]}"
        self.checkpoint, self._clock = self.folder / "checkpoint.safetensors", self.folder / "seconds"
        self.seconds = self._started = 0.0  # of processor time, with that of earlier attempts and of its parts

    def run(self) -> Crf | Trained:
        if self.how.system == "baseline":
            raise HewalError("The baseline is only for `hewal evaluate` and `hewal compare`.")
        check_learnable(self._examples)
        module = module_of(self.how.system)
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "lock").open("ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # a second process waits for the first one's result
            self.seconds = float(self._clock.read_text()) if self._clock.exists() else 0.0
            if model_file(self.folder).exists():
                return read_model(self.folder)
            self._started = time.process_time()
            model = module.train(self._examples, self.how, self)
            self.note_time()
            model.save(self.folder)
            for leftover in (self.checkpoint, *self.folder.glob(".*.tmp")):
                leftover.unlink(missing_ok=True)
            return model

    def part(self, how: Training) -> Crf | Trained:
        """Trains another system on the same sentences. Its time counts here too, whenever it was spent."""
        job, before = Job(how, self._examples, self._work, self.progress), time.process_time()
        model = job.run()
        self._started += time.process_time() - before
        self.seconds += job.seconds
        return model

    def note_time(self) -> None:
        now = time.process_time()
        self.seconds, self._started = self.seconds + now - self._started, now
        with replacing(self._clock) as staged:
            staged.write_text(f"{self.seconds:.3f}")


def check_installed(how: Training) -> None:
    """Finds a missing library or encoder now, not after hours of training the systems before it."""
    for part in how.parts():
        if part.system != "baseline" and hasattr(module := module_of(part.system), "check"):
            module.check(part)
