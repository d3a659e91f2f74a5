"""The command as a process of its own: what it reaches, what it prints, and how it ends."""

import os
import signal
import subprocess
import sys
import threading

import pytest
from ecoagent.app.bench import exits
from ecoagent.app.settings import load_settings
from huggingface_hub.constants import HF_HOME
from support.provider import Provider
from support.runs import open_app, plan, tap, type_in
from support.wire import Wire

# It notes every look-up and connection, and lets none but loopback's through.
WATCHED = """
import os, sys

def watch(event, details):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        place = details[1] if event in ("socket.connect", "socket.sendto") else (*details, None)
        os.write(2, f"\\nreached {place[0]}:{place[1]}\\n".encode())
        assert place[0] == "127.0.0.1"
    elif event == "import" and details[0] == "onnxruntime":  # its telemetry is native code, which no hook sees
        assert os.environ.get("ORT_DISABLE_TELEMETRY") == "1"

sys.addaudithook(watch)
from ecoagent.app.cli import main
sys.exit(main())
"""


def test_a_run_reaches_only_the_phone_and_what_its_ledger_names(server, phone, store, tmp_path):
    (home := tmp_path / "home").mkdir()
    switches = ("TELEMETRY", "OFFLINE", "ANALYTICS", "XDG_")
    variables = {name: value for name, value in os.environ.items() if not any(word in name for word in switches)}
    variables |= {"HOME": str(home), "HF_HOME": HF_HOME, "PYTHONIOENCODING": "cp1252"}  # as a pipe on Windows
    steps = plan(open_app("Settings"), tap("Tips & support", shown="How can we help you?"))
    with Provider(steps) as provider:
        words = [
            "run",
            "Open the tips 帮助",
            "--mode",
            "auto",
            "--adb",
            server.address,
            "--base-url",
            provider.url,
        ]
        done = subprocess.run([sys.executable, "-c", WATCHED, *words], capture_output=True, env=variables)
    said = done.stderr.decode("cp1252")
    assert (done.returncode, done.stdout.strip()) == (0, b"succeeded"), said
    assert "by ocr" in said and "port 9008" in said
    (run,), _ = store.runs()
    ledger = {event.destination.split("/")[2] for event in store.events(run.id) if event.kind == "request_sent"}
    assert {line.split()[1] for line in said.splitlines() if line.startswith("reached ")} == {server.address, *ledger}
    assert not [path for path in home.rglob("*") if path.is_file()]  # where telemetry keeps its id and its queue


@pytest.mark.skipif(os.name == "nt", reason="needs Unix signals")
def test_a_signal_in_the_middle_of_a_paste_leaves_nothing_and_the_run_can_be_resumed(
    server, phone, store, tmp_path, monkeypatch
):
    path, held = tmp_path / "plan.json", threading.Event()
    path.write_text(plan(open_app("Notes"), tap("New note", field=[]), type_in("Title", "Falcon")).model_dump_json())
    words = ["run", "Write a note", "--plan", path, "--mode", "auto", "--adb", server.address, "--no-vlm"]

    def signal_and_linger(usual):
        process.send_signal(signal.SIGTERM)
        held.wait(0.5)
        return usual()

    Wire(monkeypatch).rpc("pasteClipboard", signal_and_linger)
    process = subprocess.Popen([sys.executable, "-m", "ecoagent.app", *words], stderr=subprocess.PIPE, text=True)
    assert "Traceback" not in process.communicate()[1]
    assert (process.returncode, phone.clipboard) == (128 + signal.SIGTERM, "")
    assert store.runs()[0][0].status == "interrupted"


def test_a_short_run_exits_cleanly():
    assert exits.measure(load_settings(), rounds=1)["clean exits"] == 1
