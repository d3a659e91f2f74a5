import importlib.util
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Gives the pip commands of a first set-up. `has_cpu_build` says of a command whether it finds that build."""
    spec = importlib.util.spec_from_file_location("bootstrap", Path(__file__).parents[1] / "bootstrap.py")
    bootstrap, commands = importlib.util.module_from_spec(spec), []
    spec.loader.exec_module(bootstrap)

    def install(has_cpu_build, gpu=False, system="linux"):
        def pip(command, **_):
            commands.append(line := " ".join(map(str, command[4:])))
            return int("+cpu" in line and not has_cpu_build(line))

        processes = SimpleNamespace(call=pip, run=lambda command, **_: SimpleNamespace(returncode=pip(command)))
        vars(bootstrap).update(
            VENV=tmp_path,
            subprocess=processes,
            venv=SimpleNamespace(create=lambda *_, **__: None),
            sys=SimpleNamespace(platform=system, stderr=sys.stderr),
            has_nvidia_gpu=lambda: gpu,
        )
        assert bootstrap.install("requirements.txt")
        assert commands[-1] == "-r requirements.txt -e ."
        return commands[:-1]

    return install


def test_a_cpu_build_that_pip_already_knows_is_taken_without_another_index(install):
    (command,) = install(lambda _: True)
    assert command.endswith("+cpu") and "index" not in command


def test_otherwise_it_comes_from_pytorch(install, capsys):
    assert "download.pytorch.org" in install(lambda command: "--index-url" in command)[-1]
    assert "usual build" not in capsys.readouterr().err


def test_without_it_the_set_up_goes_on_and_says_so(install, capsys):
    assert len(install(lambda _: False)) == 2
    assert "usual build" in capsys.readouterr().err


@pytest.mark.parametrize("machine", [{"gpu": True}, {"system": "darwin"}, {"system": "win32"}])
def test_other_machines_take_the_usual_build(install, machine):
    assert install(lambda _: True, **machine) == []
