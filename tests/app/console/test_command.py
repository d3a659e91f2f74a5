import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from ecoagent.app.cli import main


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_console_prints_its_token_serves_and_ends_on_a_signal(ending, monkeypatch):
    monkeypatch.setenv("ECOAGENT_HOST_NAMES", "phones.example")
    command = [sys.executable, "-m", "ecoagent.app", "--demo", "--no-browser", "--no-vlm", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as console:
        try:
            address = re.search(r"http://\S+\?token=\S+", console.stdout.readline())[0]
            assert "EcoAgent console" in httpx.get(address, follow_redirects=True, trust_env=False, timeout=60).text
            console.send_signal(ending)
            assert console.wait(60) == 0
            assert "Traceback" not in console.stderr.read()
        finally:
            console.kill()


def test_a_busy_port_gets_one_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["--demo", "--no-browser", "--port", str(port)]) == 2
    assert re.fullmatch(rf"ecoagent: .*port {port}.*in use.*--port.*\n", capsys.readouterr().err)
