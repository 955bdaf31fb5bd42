"""The Beam pipeline, and the runners that it runs on."""

import argparse
from collections.abc import Sequence

from ..errors import HewalError
from . import steps
from .plan import Task
from .quiet import quietly

with quietly():
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions


class TagSegments(beam.PTransform):
    """One element is one segment from start to end, so nothing is shuffled and any element may run twice."""

    def expand(self, input_or_inputs: beam.PCollection) -> beam.PCollection:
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


@quietly()
def run_pipeline(tasks: list[Task], workers: int, beam_options: Sequence[str]) -> None:
    if is_local(beam_options):
        # DirectRunner would download a program first. In memory, FnApiRunner runs threads and opens no port.
        flags = [f"--direct_num_workers={min(workers, len(tasks))}", *beam_options, "--runner=FnApiRunner"]
    elif _runner(beam_options).startswith("dask"):
        flags = [*_dask_defaults(beam_options), *beam_options]
    else:
        flags = list(beam_options)
    try:
        pipeline = beam.Pipeline(options=PipelineOptions(flags))
    except (ValueError, ImportError) as error:
        raise HewalError(f"Beam can't use these options: {error}") from error
    _ = pipeline | "Segments" >> beam.Create(tasks) | TagSegments()
    result = pipeline.run()
    try:
        result.wait_until_finish()
    finally:
        if client := getattr(result, "client", None):  # DaskRunner never closes it
            client.close()


def _runner(beam_options: Sequence[str]) -> str:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner", nargs="?", const="", default="FnApiRunner")
    return parser.parse_known_args(beam_options)[0].runner.rpartition(".")[2].lower()


def _dask_defaults(beam_options: Sequence[str]) -> list[str]:
    try:
        import distributed  # noqa: F401  # pyright: ignore[reportMissingImports]
    except ImportError as error:
        raise HewalError('DaskRunner needs the `dask` extra: pip install ".[dask]" in a clone of Hewal.') from error
    given = {option.partition("=")[0] for option in beam_options}
    if not given & {"--dask_client_address", "--dask_scheduler_file"}:
        raise HewalError("Name the Dask scheduler with --dask_client_address=tcp://HOST:PORT.")
    # By default 128 elements share a partition, and a small job runs on one worker.
    return [] if "--dask_npartitions" in given else ["--dask_partition_size=1"]
