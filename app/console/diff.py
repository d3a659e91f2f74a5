"""The rows of a plan's tree, with what changed since an earlier plan."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Literal

from ...agents.plans import Goal, Plan, Step


@dataclass
class Row:
    step: Step
    index: int | None  # None for a step that only the earlier plan had
    change: Literal["added", "removed", "kept"] | None = None


@dataclass
class Branch:
    goal: Goal
    rows: list[Row] = field(default_factory=list)


def branches(plan: Plan, earlier: Plan | None = None, finished: int = 0) -> list[Branch]:
    """Steps after the `finished` ones are compared with `earlier`; a removed step stands before its successor.

    What the device added has no row, since it is shown inside its `each`.
    """
    rows = [[] if step.is_added else [Row(step, index)] for index, step in enumerate(plan.steps)]
    if earlier:
        old = [step for step in earlier.steps[finished:] if not step.is_added]
        groups = [group for group in rows[finished:] if group]
        new = [group[0] for group in groups]
        matcher = SequenceMatcher(None, [repr(step) for step in old], [repr(row.step) for row in new], autojunk=False)
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            for row in new[new_start:new_end]:
                row.change = "kept" if tag == "equal" else "added"
            removed = [Row(step, None, "removed") for step in old[old_start:old_end] if tag != "equal"]
            if new_start < len(new):
                groups[new_start][:0] = removed
            else:
                rows[-1] += removed
    left = iter(rows)
    found = (Branch(goal, [row for _ in goal.steps for row in next(left)]) for goal in plan.goals)
    return [branch for branch in found if branch.rows]
