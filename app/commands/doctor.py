"""`ecoagent doctor`: what works, and a remedy for what does not."""

import argparse
import json
from dataclasses import asdict

from ..api import ready_station
from ..hub import Hub
from ..settings import Settings
from ..setup.checks import check_all
from .terminal import printable

LABELS = {"pass": "ok", "note": "note", "fail": "FAULT"}


def main(options: argparse.Namespace, settings: Settings) -> int:
    faults = 0
    with Hub(settings) as hub:
        for name, result in check_all(hub, lambda: ready_station(hub)):
            faults += result.state == "fail"
            line = f"{LABELS[result.state]:6}{name}: {printable(result.message)}"
            print(json.dumps({"check": name, **asdict(result)}) if options.json else line, flush=True)
    return 1 if faults else 0
