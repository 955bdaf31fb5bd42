"""Calls a user's command once when something starts to fail, and once when it has recovered."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..crawler.ledger import Ledger
from ..errors import HewalError
from ..warehouse.store import Store
from .status import source_health

_TIMEOUT = 60  # seconds
_JOB = "(job)"  # tagging and the rest; no source can have this name


@dataclass
class Alerts:
    on_failure: str | None = None
    on_recovery: str | None = None
    # What the user was told. The ledger has it too, for cron, but can't be written when the disk is full.
    _told: dict[str, bool] = field(default_factory=dict)

    def check(self, store: Store, sources: Sequence[str], job_problems: Mapping[str, str]) -> None:
        """One call covers all that changed. A command that fails is called again next time."""
        if not self.on_failure and not self.on_recovery:
            return
        problems: dict[str, str | None] = {_JOB: "; ".join(f"{step}: {why}" for step, why in job_problems.items())}
        told: dict[str, bool] = {}
        try:
            told = {name: record.alerted for name, record in Ledger(store).records().items()}
            for health in source_health(store, with_backlog=False):
                if health.source in sources and health.state != "paused":
                    problems[health.source] = None if health.state == "ok" else health.detail
        except (HewalError, OSError) as error:
            problems[_JOB] = problems[_JOB] or str(error)
        told |= self._told
        failed = {name: why for name, why in problems.items() if why and not told.get(name)}
        recovered = {name: "recovered" for name, why in problems.items() if not why and told.get(name)}
        for event, command, changed in [
            ("failure", self.on_failure, failed),
            ("recovery", self.on_recovery, recovered),
        ]:
            if command and changed:
                _call(command, event, changed)
            for name in changed:
                self._told[name] = event == "failure"
                with suppress(HewalError, OSError), Ledger(store).changing(name) as record:
                    record.alerted = self._told[name]


def _call(command: str, event: str, changed: Mapping[str, str]) -> None:
    """What sites say reaches the command only as data: in its environment and on its standard input."""
    message = "".join(f"{name}: {''.join(filter(str.isprintable, why))}\n" for name, why in changed.items())
    facts = {"HEWAL_EVENT": event, "HEWAL_SOURCES": " ".join(changed), "HEWAL_MESSAGE": message}
    try:
        subprocess.run(
            command, shell=True, input=message.encode(), env=os.environ | facts, timeout=_TIMEOUT, check=True
        )
    except subprocess.TimeoutExpired as error:
        raise HewalError(f"The --on-{event} command took over {_TIMEOUT} seconds.") from error
    except subprocess.CalledProcessError as error:
        raise HewalError(f"The --on-{event} command exited with status {error.returncode}.") from error
