"""`ecoagent resume`: go on with an interrupted run."""

import argparse

from ..api import ready_station
from ..hub import Hub
from ..settings import Settings
from .run import has_terminal, supervise


def main(options: argparse.Namespace, settings: Settings) -> int:
    with Hub(settings) as hub:
        session = hub.resume(ready_station(hub), options.run, attended=has_terminal())
        return supervise(session, options.json)
