"""What it costs to collect a long list, and to query it."""

import math

from ...agents.plans import Step
from ...agents.request import RunRequest
from ...device.errors import UserError
from ..hub import Hub
from ..runs.driver import finish
from ..settings import Settings
from .rig import Figures, plan_of, scratch, step, step_seconds


def measure(settings: Settings, sizes: tuple[int, ...] = (200, 2000)) -> Figures:
    """On the demo phone's Wallet. A list needs one swipe for each further screen of it."""
    figures: Figures = {}
    steps = [
        step("open_app", text="Wallet", shown="Balance"),
        Step.model_validate({"action": "collect", "as": "bills"}),
        Step(action="compute", sql="select round(100 * sum(amount)) from bills", text="<VALUE_1>"),
    ]
    with scratch(demo=True) as own, Hub(own) as hub:
        station = hub.demo_station()
        assert station.demo
        for size in sizes:
            station.demo.reset(0, transactions=size)
            state = finish(hub.start(station, RunRequest(task="Add them up", mode="auto", plan=plan_of(steps))))
            total, result = sum(one.cents for one in station.demo.data.wallet.transactions), state.steps[2].result
            if not result or result.rows != [[total]]:
                raise UserError(f"The sum of {size} rows came out wrong.")
            lists = (one for one in station.phone.dump().elements if one.scrollable)
            shown = max(lists, key=lambda one: one.box.area)
            in_sight = shown.box.height / max(row.box.height for row in shown.children)
            _, collecting, computing = step_seconds(state)
            figures |= {
                f"{size} rows, screens": math.ceil(size / in_sight),
                f"{size} rows, swipes": len(state.steps[1].recoveries),
                f"{size} rows, collect, s": round(collecting, 1),
                f"{size} rows, compute, ms": round(1000 * computing),
            }
    return figures
