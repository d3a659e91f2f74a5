import json
from types import SimpleNamespace

import pytest
from ecoagent.agents.privacy import Privacy
from ecoagent.app import cli
from ecoagent.app.setup import checks
from ecoagent.db.store import Store
from ecoagent.device.demo import DemoAdbServer
from support.model_server import believes, self_test
from support.provider import Provider, fault

KEY = "sk-planted-0123456789"


@pytest.fixture
def doctor(capsys):
    def doctor(*options):
        code = cli.main(["doctor", "--json", *options])
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        return code, {line["check"]: f"{line['state']}: {line['message']}" for line in lines}

    return doctor


def test_a_working_set_up_passes_and_its_call_is_in_the_ledger(doctor, data_dir, monkeypatch):
    with DemoAdbServer() as adb, Provider("OK") as provider, Provider(*self_test(), believes(0.9)) as observer:
        adb.add("R5CT1")
        monkeypatch.setenv("ECOAGENT_OBSERVER_URL", observer.url)
        code, found = doctor("--adb", adb.address, "--base-url", provider.url, "--model", "small")
    assert code == 0
    assert found["Phone"].startswith("pass: R5CT1 answers")
    assert found["Planner"].startswith("pass: small at 127.0.0.1 answered")
    assert found["Observer model"].startswith("pass")
    assert "Download it" in found["Executor model"]
    store = Store(data_dir)
    [run], _ = store.runs()
    sent = [event for event in store.events(run.id) if event.kind == "request_sent"]
    assert [(event.purpose, event.body.encode()) for event in sent] == [("test", provider.bodies[0])]
    assert run.status == "succeeded"
    store.close()


@pytest.mark.parametrize(
    ("trouble", "remedy"),
    [("unauthorised", "Allow USB debugging"), ("locked", "Unlock it"), ("unplugged", "Plug one in")],
)
def test_a_phones_fault_has_a_remedy(doctor, trouble, remedy):
    with DemoAdbServer() as adb:
        setattr(adb.add().faults, trouble, True)
        code, found = doctor("--adb", adb.address, "--no-vlm")
    assert code == 1
    assert found["Phone"].startswith("fail") and remedy in found["Phone"]


def test_demo_mode_never_touches_adb(doctor):
    with DemoAdbServer() as adb:
        connections = []
        adb.verify_request = lambda *connection: connections.append(connection)
        code, found = doctor("--demo", "--adb", adb.address, "--no-vlm")
    assert (code, connections) == (0, [])
    assert found["Planner"].startswith("note: No provider")


def test_every_fault_is_listed_and_the_key_is_kept_nowhere(data_dir, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr(checks.shutil, "disk_usage", lambda _: SimpleNamespace(free=3e6))
    monkeypatch.setattr(Privacy, "degraded", "The recogniser is not downloaded.")
    with DemoAdbServer() as adb, Provider(fault(401, f"Incorrect API key: {KEY}")) as provider:
        assert cli.main(["doctor", "--adb", adb.address, "--serial", "X1", "--base-url", provider.url]) == 1
    printed = capsys.readouterr().out
    faults = [line for line in printed.splitlines() if line.startswith("FAULT")]
    for line, remedy in zip(
        faults, ["--data-dir", "Plug it in", "OPENAI_API_KEY", "held for your review"], strict=True
    ):
        assert remedy in line
    assert KEY not in printed
    assert not any(KEY.encode() in path.read_bytes() for path in data_dir.rglob("*") if path.is_file())
