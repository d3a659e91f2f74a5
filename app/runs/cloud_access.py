"""A run's gate, and the model behind it: a provider, the demo's recordings, or a person with a chat assistant."""

from functools import partial

from ...agents.cloud.client import ChatModel, Cloud, PastedCloud
from ...agents.cloud.gate import Gate
from ...agents.cloud.policy import Policy
from ...agents.control import Control, Halt
from ...agents.privacy import Privacy
from ...agents.request import RunRequest
from ..demo.cloud import DemoCloud
from ..settings import Settings, revealed


def make_gate(request: RunRequest, control: Control, privacy: Privacy) -> Gate:
    policy = Policy(request.first_screenshot, request.hold)

    def review(body: str, destination: str) -> str | None:
        why = policy.review_reason or privacy.degraded or ""
        if not (why or policy.hold):
            return None
        message = f"Send this request ({destination})? {why}".strip()
        decision = control.ask("send", message, "approve", "mask", "reject", detail=body)
        if decision.choice == "reject":
            raise Halt("stopped", "The operator refused to send the request.")
        return decision.text if decision.choice == "mask" else None

    return Gate(privacy.vault, control.report, review, control.stopped, policy)


def provider_at(gate: Gate, settings: Settings) -> Cloud:
    key = revealed(settings.api_key)
    return Cloud(gate, base_url=settings.base_url, api_key=key, model=settings.model, timeout=settings.cloud_timeout)


def make_cloud(gate: Gate, settings: Settings, control: Control, demo_cloud: DemoCloud | None) -> ChatModel | None:
    if settings.has_provider:
        return provider_at(gate, settings)
    pasted = PastedCloud(gate, partial(_paste, control)) if control.attended else None
    return demo_cloud.model(gate, otherwise=pasted) if demo_cloud else pasted


def _paste(control: Control, request: str) -> str:
    message = "No provider is set up. Copy this into a chat assistant and paste its reply, or write the plan."
    decision = control.ask("paste", message, "approve", "reject", detail=request)
    if decision.choice == "reject":
        raise Halt("stopped", "The operator gave no plan.")
    return decision.text
