"""Short names for the controls that the planner is told of, such as @7, and the targets that they stand for."""

import re

from ...plans import Check, Plan, Step, Target

BETWEEN_TEXTS = " · "
_HANDLE = re.compile(r"@\d+\b")


class Handles:
    """A plan's handles are replaced as it arrives, so that it can be read, edited, resumed and saved without them."""

    def __init__(self) -> None:
        self._handles: dict[str, str] = {}
        self._targets: dict[str, Target] = {}

    def of(self, target: Target) -> str:
        handle = self._handles.setdefault(target.model_dump_json(), f"@{len(self._handles) + 1}")
        self._targets[handle] = target
        return handle

    def resolve(self, plan: Plan) -> Plan:
        return plan.with_steps(self._step)

    def _step(self, step: Step) -> Step:
        expect = step.expect
        checks = [one for check in (expect.checks if expect else []) for one in self._checks(check)]
        return step.model_copy(
            update={
                "target": step.target and self._target(step.target),
                "to": step.to and self._target(step.to),
                "expect": expect and expect.model_copy(update={"checks": checks}),
            }
        )

    def _target(self, target: Target) -> Target:
        named = next(filter(None, map(self._named, (target.say, *target.labels[:1]))), None)
        if named:
            return named.model_copy(update={"take": target.take})
        return target.model_copy(update={"near": target.near and self._label(target.near)})

    def _checks(self, check: Check) -> list[Check]:
        """A row that is quoted as it was described is several texts on the screen."""
        labels = [*map(self._label, check.any)]
        if check.kind == "shown" and len(labels) == 1:
            return [check.model_copy(update={"any": [cell]}) for cell in labels[0].split(BETWEEN_TEXTS)]
        return [check.model_copy(update={"any": labels})]

    def _label(self, words: str) -> str:
        target = self._named(words)
        return next(filter(None, (target.near, *target.labels)), words) if target else words

    def _named(self, words: str) -> Target | None:
        return self._targets.get(found[0]) if (found := _HANDLE.match(words.strip())) else None
