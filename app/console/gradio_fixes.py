"""Two faults in Gradio's own scripts, mended as the scripts are served. A test fails when Gradio has changed them."""

import re
from pathlib import Path

from fastapi import FastAPI, Response
from gradio.route_utils import BUILD_PATH_LIB

FIXES = [
    # The timer of the loading screen outlives it, and would wake every open page sixty times a second.
    ("statustracker-*.js", rb"window\.requestAnimationFrame", rb"(tick=>setTimeout(tick,500))"),
    # A click that comes just as the stream of results closes would wait for its result for ever.
    ("index-*.js", rb"(,(\w+)\.abort_controller\));return\}", rb"\1;\2.unclosed_events.size&&\2.open_stream();return}"),
]


def mended_scripts() -> dict[str, bytes]:
    scripts = {}
    for files, fault, remedy in FIXES:
        for path in Path(BUILD_PATH_LIB).glob(files):
            script, mended = re.subn(fault, remedy, path.read_bytes())
            if mended:
                scripts[path.name] = script
    return scripts


def serve_mended_scripts(app: FastAPI) -> None:
    for name, script in mended_scripts().items():
        app.add_route(f"/assets/{name}", lambda _, script=script: Response(script, media_type="text/javascript"))
