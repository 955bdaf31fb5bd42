"""What reaches a runner that Hewal knows nothing of, and what becomes of its failures."""

from typing import ClassVar

import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.runner import PipelineResult, PipelineRunner, PipelineState

from hewal.errors import HewalError
from hewal.pipeline.run import tag
from hewal.warehouse.articles import Articles
from tests.pipeline.news import news


class Recording(FnApiRunner):
    options: ClassVar = {}

    def run_pipeline(self, pipeline, options):
        self.options.update(options.get_all_options(retain_unknown_options=True))
        return super().run_pipeline(pipeline, options)


class Idle(PipelineRunner):
    def run_pipeline(self, pipeline, options):
        return PipelineResult(PipelineState.DONE)


class Broken(PipelineRunner):
    def run_pipeline(self, pipeline, options):
        raise RuntimeError("no job server")


@pytest.fixture(autouse=True)
def untagged(store):
    Articles(store).add(news(0, 15))


def test_options_pass_through_to_any_runner(store):
    assert tag(store, beam_options=[f"--runner={__name__}.Recording", "--job_name", "a", "--its_own=b"]).articles == 15
    assert (Recording.options["job_name"], Recording.options["its_own"]) == ("a", "b")


@pytest.mark.parametrize(("runner", "message"), [("Idle", "2 of 2 segments undone"), ("Broken", "no job server")])
def test_a_runner_that_skips_work_or_fails_is_reported(store, runner, message):
    with pytest.raises(HewalError, match=message):
        tag(store, beam_options=[f"--runner={__name__}.{runner}"])


def test_options_that_would_have_no_effect_are_named(store, caplog):
    with pytest.raises(HewalError, match="without --runner=DaskRunner"):
        tag(store, beam_options=["--runer=DaskRunner", "--dask_scheduler_file=scheduler.json"])
    assert tag(store, beam_options=["--job_name=a", "--job_nam=a"]).articles == 15
    assert caplog.messages == ["Beam ignores --job_nam, which is not one of its options."]
