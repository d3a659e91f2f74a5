"""Sets up .venv and the small local models, then runs EcoAgent or its tests.

python3 bootstrap.py [ARGUMENTS]        ecoagent ARGUMENTS; without any, the console
python3 bootstrap.py test [ARGUMENTS]   pytest ARGUMENTS
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
PREFETCH = "ecoagent.app.setup.prefetch"


def run(*command: object, why: str) -> None:
    print(f"{why}…", file=sys.stderr, flush=True)
    if subprocess.call([str(word) for word in command], cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"{why} failed. Mend the fault above and run this again; what is done is kept.")


def install(requirements: str) -> bool:
    """Whether there was anything to do."""
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt", requirements))
    stamp = VENV / f"installed-{hashlib.sha256(pins).hexdigest()[:16]}"
    if stamp.exists():
        return False
    if not (VENV / "pyvenv.cfg").exists() or not shutil.which("pip", path=PROGRAMS):
        venv.create(VENV, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "-r", requirements, "-e", ".", why="Installing the packages")
    stamp.touch()
    return True


def install_browser() -> None:
    if shutil.which("chromium"):
        return
    if shutil.which("apt-get") and os.geteuid() == 0 and "ID=debian" in Path("/etc/os-release").read_text():
        run("apt-get", "update", "-qq", why="Updating the package lists")
        run("apt-get", "install", "-y", "-qq", "chromium", why="Installing Chromium")
    else:
        run(PYTHON, "-m", "playwright", "install", "chromium", why="Installing Chromium")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("EcoAgent needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        install_browser()
        run(PYTHON, "-m", PREFETCH, "--tests", why="Fetching the models that the tests use")
        sys.exit(subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT))
    if install("requirements.txt"):
        subprocess.call(
            [PYTHON, "-m", "ecoagent.app.setup.prefetch"], stdout=sys.stderr
        )  # the console works without them
    command = [str(PROGRAMS / "ecoagent"), *arguments]
    if os.name == "nt":  # its exec would hand the terminal back at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
