import pytest
from ecoagent.app.demo.samples import SAMPLES
from ecoagent.app.runs.driver import finish
from support.runs import Run


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.title)
def test_every_sample_succeeds_on_its_recordings_and_no_planted_value_goes_up(hub, phone, sample):
    hub.configure(base_url=None)
    state = finish(Run.start(hub, sample.task, "supervised").session, "plan", "replan", "risky")

    assert (state.status, state.started.recorded) == ("succeeded", True)
    assert sample != SAMPLES[0] or any(version.failure for version in state.versions.values())
    sent = " ".join(exchange.request.body for exchange in state.exchanges.values())
    assert sent
    assert not [value for value in phone.data.personal_values() if value in sent]
