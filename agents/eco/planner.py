"""The Planning Agent's one call: Dual-ReACT for a first plan, Reflection after a failure."""

import base64
from pathlib import Path
from typing import Any

from ...device.errors import UserError
from ...device.screen.frame import Frame
from ..cloud.client import ChatModel
from ..cloud.errors import UnusableReply
from ..events import Purpose
from ..plans import Plan
from ..plans.reader import PlanError, read_plan

PROMPT = Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8").strip()
QUOTED_REPLY = 6000  # characters of an unusable reply that its repair request repeats


class Planner:
    def __init__(self, model: ChatModel) -> None:
        self._model = model

    def plan(self, memory: str, purpose: Purpose, screenshot: Frame | None = None) -> Plan:
        """An unusable reply gets one repair request."""
        messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": _content(memory, screenshot)}]
        reply = ""
        try:
            return read_plan(reply := self._model.complete(messages, purpose))
        except (PlanError, UnusableReply) as fault:
            messages += [
                {"role": "assistant", "content": reply[:QUOTED_REPLY] or "…"},
                {"role": "user", "content": f"That cannot be used: {fault}\nSend the whole plan again, as short JSON."},
            ]
        try:
            return read_plan(self._model.complete(messages, "repair"))
        except (PlanError, UnusableReply) as fault:
            raise UserError(
                f"The planner's reply was unusable, also after a repair request: {fault} "
                "Try a stronger model, or write the plan yourself."
            ) from fault


def _content(memory: str, screenshot: Frame | None) -> str | list[dict[str, Any]]:
    if not screenshot:
        return memory
    url = f"data:image/jpeg;base64,{base64.b64encode(screenshot.data).decode()}"
    return [{"type": "text", "text": memory}, {"type": "image_url", "image_url": {"url": url}}]
