"""Ends many short runs in processes of their own, on a busy computer, and counts the clean exits.

A short run is the hard case, since it ends while background threads are still loading models.
"""

import json
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from subprocess import TimeoutExpired

from ...device.demo import DemoAdbServer
from ..settings import Settings
from .rig import Figures, ScriptedCloud, plan_of, scratch, started, step

TASK = "Open the display settings"
PLAN = plan_of([step("tap", "Display", shown="Screen timeout")])
WAYS = ("with a plan file", "with a planner", "from Python")
SCRIPT = """
import sys
from ecoagent.agents.plans.reader import read_plan_file
from ecoagent.app.api import run_task
from pathlib import Path
*_, ended = run_task(sys.argv[1], plan=read_plan_file(Path(sys.argv[2])), mode="auto")
print(ended.model_dump_json())
"""
PATIENCE = 300  # seconds
CLEAN = "clean"


def measure(settings: Settings, rounds: int = 200) -> Figures:
    """The load is the other runs: two for each core, within what most computers' memory holds."""
    at_once = min(2 * (os.cpu_count() or 1), 8)
    ways = [WAYS[number % len(WAYS)] for number in range(rounds)]
    with closing(ScriptedCloud(lambda _: PLAN)) as cloud, ThreadPoolExecutor(at_once) as pool:
        outcomes = list(pool.map(partial(end_one, cloud.url), ways))
    faults = Counter(f"{way}: {outcome}" for way, outcome in zip(ways, outcomes, strict=True) if outcome != CLEAN)
    return {"runs": rounds, "at a time": at_once, "clean exits": outcomes.count(CLEAN), **faults}


def end_one(provider: str, way: str) -> str:
    """CLEAN, or what was wrong with the exit."""
    with DemoAdbServer() as server, scratch(adb=server.address, base_url=provider) as settings:
        server.add().system.launch("com.android.settings")
        (plan := settings.data_dir / "plan.json").write_text(PLAN.model_dump_json())
        words = ["run", TASK, "--mode", "auto", "--json", *(["--plan", plan] if way == "with a plan file" else [])]
        script = SCRIPT if way == "from Python" else None
        with started(settings, *([TASK, plan] if script else words), script=script) as process:
            try:
                printed, said = process.communicate(timeout=PATIENCE)
            except TimeoutExpired:
                return "it hung"
    if process.returncode:
        return f"exit code {process.returncode}"
    if any(sign in said for sign in ("Traceback", "Exception ignored", "Fatal")):
        return "a traceback"
    return CLEAN if printed and json.loads(printed)["status"] == "succeeded" else "no result"
