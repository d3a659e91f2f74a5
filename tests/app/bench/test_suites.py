"""The long suites at their smallest. Their timings belong to `ecoagent bench`."""

import pytest
from ecoagent.app.bench import lists, soak, speed
from ecoagent.app.bench.inputs import questions, write_dump
from ecoagent.app.commands.inspect import Inspector, Question
from ecoagent.app.settings import load_settings


def test_the_soaks_viewer_sees_the_steps_and_the_users_folder_is_left_alone(data_dir):
    figures = soak.measure(load_settings(), runs=1, length=3)

    assert figures["steps after the warm-up"] == 3
    assert figures["panel updates that the viewer got"] > 0 and figures["frames that the viewer got"] > 0
    assert not data_dir.exists()


@pytest.mark.parametrize("nodes", [speed.NODES, 10 * speed.NODES])
def test_the_timed_questions_have_the_right_answers(tmp_path, nodes):
    inspector = Inspector(load_settings(vlm=False), tmp_path)
    hinted, plain, checked, worded, described = (
        inspector.answer(Question.model_validate(question)) for question in questions(write_dump(tmp_path, nodes, 0))
    )

    assert hinted["point"] == plain["point"] == (970, nodes // 4 * 120 - 60)
    assert checked["verdict"] == worded["verdict"] == "pass"
    assert "com.example.list" in described["text"]


def test_every_timed_command_and_call_works(monkeypatch):
    for name, small in {"STEPS": 1, "NODES": 8, "QUESTIONS": 6, "RUNS": 1, "STREAM_SECONDS": 0.5}.items():
        monkeypatch.setattr(speed, name, small)
    figures = speed.measure(load_settings(), scales=(1,), repeats=1)

    assert {"ecoagent --help, s", "ecoagent audit --export, 1 runs, s", "describe, 8 nodes, ms"} <= set(figures)
    assert all(value > 0 for value in figures.values())


def test_a_list_on_the_demo_phone_is_collected_with_few_swipes():
    figures = lists.measure(load_settings(), sizes=(24,))
    assert figures["24 rows, swipes"] <= figures["24 rows, screens"] + 5
