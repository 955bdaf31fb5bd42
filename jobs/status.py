"""How each source is doing, and whether the job that crawls it is still alive."""

import time
from collections import Counter
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from statistics import median
from typing import Literal

from ..crawler.catalogue import all_sources
from ..crawler.history import DAY, HOUR, days_between
from ..crawler.ledger import Ledger, Record
from ..crawler.source import Source
from ..warehouse.store import Store
from .volume import Volume, read_volumes

SOURCE_IN_TROUBLE, JOB_IS_DOWN = 3, 4  # exit statuses; 1 and 2 mean that the command itself failed
DAYS_SHOWN = 14

State = Literal["ok", "failing", "markup_changed", "quiet", "paused", "imported"]
Job = Literal["alive", "dead", "failing", "none"]


@dataclass(frozen=True)
class Health:
    source: str
    language: str | None
    state: State
    job: Job
    healthy: bool
    detail: str
    last_run: datetime | None
    last_success: datetime | None
    articles: int
    backlog: int  # stored, but not tagged
    waiting: int  # links that are yet to be fetched, or will be tried again
    articles_by_day: dict[str, int]
    dropped: dict[str, int]  # links that gave no article, by the latest reason


COLUMNS: dict[str, tuple[str, ...]] = dict.fromkeys(("json", "csv"), tuple(each.name for each in fields(Health)))
COLUMNS["table"] = (
    "source",
    "state",
    "job",
    "last_success",
    "articles",
    "last_7_days",
    "backlog",
    "waiting",
    "dropped",
)


def source_health(
    store: Store, *, max_age: float | None = None, now: float | None = None, with_backlog: bool = True
) -> list[Health]:
    """`max_age`: the seconds without a run after which the job is dead. By default its own rhythm tells."""
    from ..pipeline.plan import backlog

    now, ledger, sources = now or time.time(), Ledger(store), all_sources(store)
    records = {name: each for name, each in ledger.records().items() if each.seen_at}
    volumes, links, untagged = read_volumes(store), ledger.counts(), backlog(store) if with_backlog else {}
    latest_run = max((each.seen_at or 0 for each in records.values()), default=0)
    found: list[Health] = []
    for name in sorted(records.keys() | volumes.keys()):
        record, volume, source = records.get(name, Record()), volumes.get(name, Volume()), sources.get(name)
        waiting = sum(due for each, _, _, due in links if each == name)
        state, about_source = _state(source, record, volume, waiting, now)
        job, about_job = _job(record, latest_run, max_age, now) if state not in ("paused", "imported") else ("none", "")
        shown = days_between(now - (DAYS_SHOWN - 1) * DAY, now, record.time_zone)
        found.append(
            Health(
                source=name,
                language=source.language if source else volume.language,
                state=state,
                job=job,
                healthy=state in ("ok", "paused", "imported") and job in ("alive", "none"),
                detail="; ".join(filter(None, [about_job, about_source])),
                last_run=_moment(record.seen_at),
                last_success=_moment(record.last_success),
                articles=volume.by_day.total(),
                backlog=untagged.get(name, 0),
                waiting=waiting,
                articles_by_day={day.isoformat(): volume.by_day[day] for day in shown},
                dropped={reason: count for each, reason, count, _ in links if each == name and reason},
            )
        )
    return found


def exit_status(healths: list[Health]) -> int:
    if any(health.job in ("dead", "failing") for health in healths):
        return JOB_IS_DOWN
    return 0 if all(health.healthy for health in healths) else SOURCE_IN_TROUBLE


def as_row(health: Health, output_format: str) -> list[object]:
    """JSON keeps the counts as objects. The others have them as text, and a table only the last week's."""
    row = asdict(health)
    if output_format == "table":
        row["last_7_days"] = " ".join(map(str, list(health.articles_by_day.values())[-7:]))
    if output_format != "json":
        row |= {key: " ".join(f"{name}={n}" for name, n in row[key].items()) for key in ("articles_by_day", "dropped")}
    return [row[column] for column in COLUMNS[output_format]]


def _job(record: Record, latest_run: float, max_age: float | None, now: float) -> tuple[Job, str]:
    gaps = [later - earlier for earlier, later in pairwise(record.starts)]
    if max_age is None and record.every:
        max_age = 3 * record.every + 60
    elif max_age is None:
        max_age = max(3 * median(gaps), HOUR) if len(gaps) >= 3 else 26 * HOUR
    if record.seen_at and now - record.seen_at > max_age:
        if not record.every and len(gaps) < 3 and now - latest_run <= max_age:
            return "none", ""  # it was crawled by hand, and the schedule goes on without it
        return "dead", f"no run for {timedelta(seconds=round(now - record.seen_at))} (pause it if that is intended)"
    return ("failing", f"tagging fails: {record.tagging_failure}") if record.tagging_failure else ("alive", "")


def _state(source: Source | None, record: Record, volume: Volume, waiting: int, now: float) -> tuple[State, str]:
    if record.paused:
        return "paused", ""
    if not record.seen_at or source is None:
        return "imported", ""
    if record.failure:
        return "failing", record.failure
    if change := _markup_change(source, volume):
        return "markup_changed", f"the markup has changed: {change}"
    if quiet := _quiet(record, volume, waiting, now):
        return "quiet", quiet
    return "ok", ""


def _markup_change(source: Source, volume: Volume) -> str | None:
    """One odd page among many is no change; the newest page, or several of the newest, is."""
    signs = {"no date was found in": [each.undated for each in volume.latest]}
    if source.markup.body:
        signs = {"the selectors missed the text of": [each.by_library for each in volume.latest]} | signs
    for sign, flags in signs.items():
        always_so = sign.startswith("no date") and volume.by_day[None] == volume.by_day.total()
        if not (always_so and source.evidence == "user") and (flags[:1] == [True] or sum(flags) >= 3):
            return f"{sign} {sum(flags)} of the latest {len(flags)} articles"
    return None


def _quiet(record: Record, volume: Volume, waiting: int, now: float) -> str | None:
    """Judged by the outlet's own last four weeks, so that a weekly's silence or a weekend's raises nothing."""
    today = days_between(now, now, record.time_zone)[0]
    watched = now - (record.first_run or now)
    last_fetch = volume.latest[0].fetched_at.timestamp() if volume.latest else 0
    by_day = Counter({day: count for day, count in volume.by_day.items() if day and day <= today})
    newest = max(by_day, default=today)
    days = sorted(day for day in by_day if (newest - day).days <= 28)
    if len(days) < 5:
        idle = min(watched, now - last_fetch)
        return f"no new article for {idle / DAY:.0f} days" if idle > (14 if volume.latest else 3) * DAY else None
    usual, longest_gap = median(by_day[day] for day in days), max((b - a).days for a, b in pairwise(days))
    silence, caught_up = (today - days[-1]).days, usual >= 5 and not waiting
    if silence >= (2 if usual >= 5 else 4) * longest_gap and (now - last_fetch > DAY or caught_up):
        return f"no article since {days[-1]}, where {usual:.0f} a day is usual"
    lately = sum(by_day[today - timedelta(back)] for back in (0, 1, 2, 3))
    if usual >= 20 and longest_gap == 1 and lately < usual / 2 and watched > 4 * DAY and waiting < usual:
        return f"{lately} articles in the last three days and today, where {usual:.0f} a day is usual"
    return None


def _moment(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(round(seconds), UTC) if seconds else None
