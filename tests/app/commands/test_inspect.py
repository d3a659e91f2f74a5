import json

import pytest
from ecoagent.app.cli import main
from support.dumps import button, dump, text, window

LOCATE = {"id": "a", "ask": "locate", "xml": "screen.xml", "target": "Save"}


@pytest.fixture
def inspect(tmp_path, capsys):
    (tmp_path / "screen.xml").write_bytes(dump(window(text("Editor", 120), button("Save", 400))))

    def run(content):
        (tmp_path / "questions.jsonl").write_bytes(content.encode())
        status = main(["inspect", str(tmp_path / "questions.jsonl"), "--no-vlm"])
        printed = capsys.readouterr()
        return status, [json.loads(line) for line in printed.out.splitlines()], printed.err

    return run


def test_each_kind_of_question(inspect):
    questions = [
        LOCATE,
        {
            "id": 2,
            "ask": "verify",
            "xml": "screen.xml",
            "expect": {"say": "x", "checks": [{"is": "gone", "any": ["Save"]}]},
        },
        {"id": 3, "ask": "describe", "xml": "screen.xml"},
        {"id": 4, "ask": "redact", "text": "Write to ana@example.org"},
        {"id": 5, "ask": "redact", "text": "Write to ben@example.org"},
    ]
    status, answers, _ = inspect("\n".join(map(json.dumps, questions)))
    assert (status, [answer["id"] for answer in answers]) == (0, ["a", 2, 3, 4, 5])
    assert all(answer["ms"] >= 0 and answer["by"] for answer in answers)
    assert (answers[0]["point"], answers[1]["verdict"]) == ([190, 460], "fail")
    assert "Save" in answers[2]["text"]
    assert answers[3]["text"] == answers[4]["text"] == "Write to <EMAIL_1>"


def test_a_file_as_people_save_it(inspect):
    shouted = {"ID": "b", "Ask": "LOCATE", "XML": "screen.xml", "Target": {"Say": "it", "Labels": ["save"]}}
    status, answers, _ = inspect(f"\ufeff{json.dumps(LOCATE)}\r\n\r\n  \r\n{json.dumps(shouted)}\r\n")
    assert (status, [(answer["id"], answer["point"]) for answer in answers]) == (
        0,
        [("a", [190, 460]), ("b", [190, 460])],
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "JSON"),
        ("[1]", "not a JSON object"),
        (json.dumps(LOCATE | {"ask": "guess"}), "ask"),
        (json.dumps(LOCATE | {"target": None}), 'needs "target"'),
        (json.dumps(LOCATE | {"xml": "lost.xml"}), "lost.xml"),
        (json.dumps(LOCATE | {"xml": "questions.jsonl"}), "not well-formed"),
        (json.dumps(LOCATE | {"image": "screen.xml"}), "not an image"),
    ],
)
def test_a_bad_line_is_named_and_loses_no_other_answer(inspect, line, cause):
    status, answers, errors = inspect(f"{json.dumps(LOCATE)}\n{line}\n{json.dumps(LOCATE)}")
    assert (status, answers[0]["point"], answers[2]["point"]) == (2, [190, 460], [190, 460])
    assert "line 2" in errors and cause in errors and answers[1]["error"] in errors


def test_a_missing_file(tmp_path, capsys):
    assert main(["inspect", str(tmp_path / "none.jsonl"), "--no-vlm"]) == 2
    assert "Check the path" in capsys.readouterr().err


def test_a_risk(inspect, tmp_path):
    (tmp_path / "screen.xml").write_bytes(dump(window(button("Save", 400), button("Löschen", 600))))
    asked = [LOCATE | {"ask": "risk", "target": target} for target in ("Save", "Löschen", "Print")]
    status, answers, _ = inspect("\n".join(map(json.dumps, asked)))
    expected = [(False, None), (True, 'delete ("Löschen")'), (None, None)]
    assert (status, [(answer["risky"], answer["risk"]) for answer in answers]) == (0, expected)
