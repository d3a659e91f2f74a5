"""`ecoagent runs`: list, search and delete stored runs."""

import argparse
import json
from contextlib import closing

from ...db.store import RunRow, Store
from ..audit.pages import when
from ..console.render import size
from ..settings import Settings
from .terminal import printable


def main(options: argparse.Namespace, settings: Settings) -> int:
    with closing(Store(settings.data_dir)) as store:
        if options.delete is not None:
            store.delete(options.delete)
            print(json.dumps({"deleted": options.delete}) if options.json else f"Run {options.delete} is erased.")
            return 0
        runs, _ = store.runs(search=options.search or "")
    if options.json:
        for run in runs:
            print(json.dumps({name: getattr(run, name) for name in RunRow.model_fields}))
    elif runs:
        print(f"{'RUN':12}  {'STARTED':19}  {'STATUS':14}  STEPS  CALLS  {'SENT':>8}  TASK")
        for run in runs:
            figures = f"{run.steps:5}  {run.cloud_calls:5}  {size(run.bytes_sent):>8}"
            task = printable(" ".join(run.task.split()))
            print(f"{run.id}  {when(run.started_at)}  {run.status:14}  {figures}  {task}")
    else:
        print("No run matches." if options.search else f"No runs in {settings.data_dir} yet.")
    return 0
