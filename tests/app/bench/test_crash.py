import resource
import sqlite3
import sys
from contextlib import closing

import pytest
from ecoagent.agents import events as ev
from ecoagent.app.bench import crash
from ecoagent.app.bench.rig import started
from ecoagent.device.demo.automation import Automation
from ecoagent.device.errors import UserError


@pytest.fixture
def scene():
    with crash.Scene() as scene:
        scene.phone.transition = 0
        yield scene


def kill_at_send(scene, monkeypatch, lands):
    """The process dies while the tap on Send is on its way to the phone."""
    answer = Automation.answer

    def dying(self, request):
        if request["method"] == "click" and scene.phone.actions[-1].method == "pasteClipboard" and not process.poll():
            process.kill()
            process.wait()
            if not lands:
                return {}
        return answer(self, request)

    monkeypatch.setattr(Automation, "answer", dying)
    with scene.running() as process:
        process.communicate()


def test_a_seeded_kill_loses_nothing():
    figures = crash.measure(None, kills=1)

    assert [figures[check] for check in crash.CHECKS] == [1] * len(crash.CHECKS)
    assert figures["seeds that failed"] == "none"


def test_a_message_that_was_sent_as_the_process_died_is_not_sent_again(scene, monkeypatch):
    kill_at_send(scene, monkeypatch, lands=True)
    run_id, _ = scene.record()
    actions = len(scene.phone.actions)

    with started(scene.settings, "resume", run_id) as resumed:
        assert resumed.communicate()[0] == "succeeded\n"
    assert len(scene.phone.actions) == actions
    assert [message.text for message in scene.phone.data.messages].count("Thanks") == 1


def test_a_tap_that_was_recorded_but_never_landed_is_made_up_for(scene, monkeypatch):
    kill_at_send(scene, monkeypatch, lands=False)

    assert "Thanks" not in [message.text for message in scene.phone.data.messages]
    assert scene.examine() == []


def test_the_examination_notices_what_a_record_lacks(scene):
    with scene.running() as process:
        scene.wait(process, progress=4)
    with closing(sqlite3.connect(scene.settings.data_dir / "ecoagent.db")) as database, database:
        database.execute("DELETE FROM event WHERE kind = 'action_started'")
    scene.cloud.received.append([{"role": "user", "content": "Unrecorded"}])

    assert {"every action is recorded", "every request is recorded"} <= set(scene.examine())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process")
def test_a_full_disk_stops_the_run_before_anything_goes_unrecorded(scene):
    with pytest.raises(UserError) as failure, scene.running() as process:
        scene.wait(process, progress=4)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, 1))
        scene.wait(process, progress=100)

    assert process.returncode == 1
    assert "Check that the disk has free space" in str(failure.value) and "Traceback" not in str(failure.value)
    assert any(isinstance(event, ev.ActionStarted) for event in scene.record()[1])
    assert scene.examine() == []
