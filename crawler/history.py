"""Turns a source's past runs into the plan for its next, and keeps the days on which it was down."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

import pyarrow as pa

from ..text.dates import find_zone
from ..warehouse import files, parquet
from ..warehouse.store import Store
from . import pages
from .ledger import Ledger, Outage, Record
from .plan import Options, Outcome, Plan
from .site import Site

HOUR, DAY = 3600, 86400
FIRST_REACH = 7 * DAY
FEEDS_REACH = 3 * HOUR  # a busy agency's feeds can be trusted to hold this much
_UNNOTICED_GAP = 2 * DAY  # a longer time with no run at all is an outage too
_MOST_INCOMPLETE_RUNS = 5  # after these, a listing that keeps failing no longer holds the others back
_STARTS_KEPT = 20
_DOWN_DAYS = pa.schema([("source", pa.string()), ("day", pa.date32()), ("cause", pa.string())])


def begin(store: Store, site: Site, options: Options, now: float) -> Plan:
    with Ledger(store).changing(site.source.name) as record:
        record.first_run = record.first_run or now
        record.starts = [*record.starts, now][-_STARTS_KEPT:]
        record.seen_at, record.every, record.time_zone = now, options.every, site.source.time_zone
        covered = record.covered_until = record.covered_until or now - FIRST_REACH
        record.keep_days = record.keep_days if options.keep_days is None else options.keep_days
    options = replace(options, keep_days=record.keep_days)
    pages.expire(store, {name: now - each.keep_days * DAY for name, each in Ledger(store).records().items()})
    if options.since:
        start = datetime.combine(options.since, time(), find_zone(site.source.time_zone)).timestamp()
        return Plan(store, site, options, now, start, start, record.not_before)
    # Outlets list stories late and date them early, so listings are always read a week back.
    cutoff = min(now - FIRST_REACH, covered - (DAY if record.last_success else 0))
    return Plan(store, site, options, now, cutoff, covered if now - covered > FEEDS_REACH else None, record.not_before)


def end(plan: Plan, outcome: Outcome, now: float) -> None:
    with Ledger(plan.store).changing(outcome.source) as record:
        had_outages = bool(record.outages)
        record.seen_at, record.not_before = now, max(record.not_before, outcome.not_before)
        if outcome.failure:
            _failed(record, plan, outcome.failure)
        elif outcome.finished:
            _succeeded(record, plan, outcome, now)
    if record.outages or had_outages:
        publish_down_days(plan.store, now)


def _failed(record: Record, plan: Plan, cause: str) -> None:
    record.failure = cause
    if not record.outages or record.outages[-1].end is not None:
        record.outages.append(Outage(record.last_success or plan.started, None, cause))


def _succeeded(record: Record, plan: Plan, outcome: Outcome, now: float) -> None:
    if record.outages and record.outages[-1].end is None:
        record.outages[-1].end = plan.started
    elif record.last_success and plan.started - record.last_success > _UNNOTICED_GAP:
        record.outages.append(Outage(record.last_success, plan.started, "it was not crawled"))
    filled_from = plan.archives_from if outcome.backfilled and plan.archives_from else now
    record.outages = [o for o in record.outages if o.start < filled_from and (o.end or now) - o.start > FEEDS_REACH]
    record.failure, record.last_success = None, now
    record.incomplete_runs += 1
    gave_up = record.incomplete_runs > _MOST_INCOMPLETE_RUNS and not plan.options.limit
    if (outcome.complete or gave_up) and plan.cutoff <= (record.covered_until or now):
        record.covered_until, record.incomplete_runs = plan.started, 0


def publish_down_days(store: Store, now: float) -> None:
    """Trends mark the periods that hold these days as partial."""
    with store.lock("down-days"), store.staged() as staged:
        rows = [
            {"source": name, "day": day, "cause": cause}
            for name, record in Ledger(store).records().items()
            for day, cause in _down_days(record, now).items()
        ]
        parquet.write(staged, pa.Table.from_pylist(rows, _DOWN_DAYS))
        files.publish(staged, store.root / "crawl" / "down_days.parquet")


def days_between(start: float, end: float, time_zone: str) -> list[date]:
    """The local days that a stretch of time touches, oldest first."""
    first, last = (datetime.fromtimestamp(moment, find_zone(time_zone)).date() for moment in (start, end))
    return [first + timedelta(days) for days in range((last - first).days + 1)]


def _down_days(record: Record, now: float) -> dict[date, str]:
    return {day: o.cause for o in record.outages for day in days_between(o.start, o.end or now, record.time_zone)}
