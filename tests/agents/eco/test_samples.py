import pytest
from ecoagent.agents import events as ev
from ecoagent.app.api import answer
from ecoagent.app.demo.samples import SAMPLES
from support.runs import Run


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.title)
def test_every_sample_succeeds_on_its_recordings_and_no_planted_value_goes_up(hub, phone, sample):
    hub.configure(base_url=None)
    session = Run.start(hub, sample.task, "supervised").session
    for event in session.follow():
        if isinstance(event, ev.QuestionAsked):
            assert event.topic in ("plan", "replan", "risky")
            answer(session, event, "approve")
    state = session.snapshot()

    assert (state.status, state.started.recorded) == ("succeeded", True)
    assert sample != SAMPLES[0] or any(version.failure for version in state.versions.values())
    sent = " ".join(exchange.request.body for exchange in state.exchanges.values())
    assert sent
    assert not [value for value in phone.data.personal_values() if value in sent]
