"""The Beam pipeline, and the runners that it runs on."""

import argparse
import logging
import pickle
from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import Any

from ..errors import HewalError
from . import steps
from .plan import Task
from .quiet import quietly

with quietly():
    import apache_beam as beam
    from apache_beam.coders.coders import Coder
    from apache_beam.coders.typecoders import registry
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.pvalue import PValue


class _WorkCoder(Coder):
    """For its metrics, Beam would pickle a sample of the elements between steps only to learn their size."""

    def encode(self, value: steps.Work) -> bytes:
        return pickle.dumps(value)

    def decode(self, encoded: bytes) -> steps.Work:
        return pickle.loads(encoded)

    def estimate_size(self, value: steps.Work) -> int:
        return value.articles.nbytes


registry.register_coder(steps.Work, _WorkCoder)


class TagSegments(beam.PTransform):
    """One element is one segment from start to end, so nothing is shuffled and any element may run twice."""

    def expand(self, input_or_inputs: PValue) -> PValue:
        return (
            input_or_inputs
            | "Read" >> beam.FlatMap(steps.read)
            | "Tokenise" >> beam.Map(steps.tokenise_texts)
            | "Normalise" >> beam.Map(steps.normalise_words)
            | "Tag" >> beam.Map(steps.tag)
            | "Write" >> beam.Map(steps.write)
        )


def is_local(beam_options: Sequence[str]) -> bool:
    return _runner(beam_options).startswith(("fnapi", "direct"))


def run_pipeline(tasks: list[Task], workers: int, beam_options: Sequence[str]) -> None:
    if _runner(beam_options).startswith("dask"):
        _run_on_dask(tasks, beam_options)
    elif any(option.startswith("--dask_") for option in beam_options):
        raise HewalError("The --dask options have no effect without --runner=DaskRunner: add it.")
    elif is_local(beam_options):
        _run_locally(tasks, workers, beam_options)
    else:
        _run_elsewhere(tasks, beam_options)


def _pipeline(tasks: list[Task], flags: Sequence[str]) -> beam.Pipeline:
    try:
        pipeline = beam.Pipeline(options=PipelineOptions(list(flags)))
    except (ValueError, ImportError) as error:
        raise HewalError(f"Beam can't use these options: {error}") from error
    _ = pipeline | "Segments" >> beam.Create(tasks) | TagSegments()
    return pipeline


def _runner(beam_options: Sequence[str]) -> str:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner", nargs="?", const="", default="FnApiRunner")
    return parser.parse_known_args(beam_options)[0].runner.rpartition(".")[2].lower()


def _run_locally(tasks: list[Task], workers: int, beam_options: Sequence[str]) -> None:
    _warn_of_unknown(beam_options)
    # DirectRunner would download a program first. In memory, FnApiRunner runs threads and opens no port.
    flags = [f"--direct_num_workers={min(workers, len(tasks))}", *beam_options, "--runner=FnApiRunner"]
    try:
        with quietly():
            _pipeline(tasks, flags).run().wait_until_finish()
    except RuntimeError as error:
        if isinstance(cause := error.__context__, OSError):  # Beam wraps those that have an error number
            raise cause from None
        raise


def _run_elsewhere(tasks: list[Task], beam_options: Sequence[str]) -> None:
    """Beam's logs stay on, since only they can explain such a runner's failure."""
    pipeline = _pipeline(tasks, beam_options)
    try:
        pipeline.run().wait_until_finish()
    except HewalError:
        raise
    except Exception as error:  # each runner has errors of its own
        raise HewalError(f"{type(pipeline.runner).__name__} failed: {error}") from error


def _warn_of_unknown(beam_options: Sequence[str]) -> None:
    """Beam drops a mistyped option, and `quietly` would hide that it did."""
    if not beam_options:
        return
    with quietly():
        options = PipelineOptions(list(beam_options))
        unknown = options.get_all_options(retain_unknown_options=True).keys() - options.get_all_options()
    for name in sorted(unknown):
        logging.getLogger(__name__).warning("Beam ignores --%s, which is not one of its options.", name)


def _run_on_dask(tasks: list[Task], beam_options: Sequence[str]) -> None:
    try:
        from apache_beam.runners.dask import dask_runner
        from distributed import KilledWorker
    except ImportError as error:
        raise HewalError('DaskRunner needs the `dask` extra: pip install ".[dask]" in a clone of Hewal.') from error
    given = {option.partition("=")[0] for option in beam_options}
    if not given & {"--dask_client_address", "--dask_scheduler_file"}:
        raise HewalError("Name the Dask scheduler with --dask_client_address=tcp://HOST:PORT.")
    _warn_of_unknown(beam_options)
    # By default 128 elements share a partition, and a small job runs on one worker.
    partitions = [] if "--dask_npartitions" in given else ["--dask_partition_size=1"]
    runner = f"--runner={dask_runner.__name__}.DaskRunner"  # Beam has no short name for it
    try:
        _finish_on_dask(tasks, [*partitions, *beam_options, runner])
    except KilledWorker as error:
        raise HewalError("One segment ended every Dask worker that tried it: give the workers more memory.") from error
    except CancelledError as error:
        raise HewalError("The Dask scheduler went away: run `hewal tag` again to do what is left.") from error


@quietly()
def _finish_on_dask(tasks: list[Task], flags: Sequence[str]) -> None:
    pipeline = _pipeline(tasks, flags)
    try:
        result: Any = pipeline.run()
    except (OSError, ValueError) as error:
        raise HewalError(f"The Dask scheduler can't be reached: {error}.") from error
    try:
        result.wait_until_finish()
        if any(future.cancelled() for future in result.futures):  # DaskRunner may take these for done
            raise CancelledError
    except OSError as error:
        raise HewalError(f"A Dask worker can't read or write the store: {error}") from error
    finally:
        result.client.close()  # DaskRunner never does
