"""The planner asks to see values. The operator releases each one, refuses it, or shares the app that it came from."""

from contextlib import suppress

from ...device.errors import UserError
from .. import events as ev
from ..cloud.admin import Forbidden, admin_policy
from ..findings import Judgement
from .context import Context


def reveal(context: Context, index: int, tokens: list[str]) -> Judgement:
    vault = context.privacy.vault
    try:
        admin_policy().require("releases")
    except Forbidden as refusal:
        return Judgement(verdict="unsure", evidence=f"Released: nothing. {refusal}")
    for item in vault.placeholders():
        if item.token in tokens and item.value is not None:
            _settle(context, index, item)
    shown = [item for item in vault.placeholders() if item.token in tokens and item.released]
    named = ", ".join(item.token + " (shared)" * item.shared for item in shown)
    verdict = "pass" if len(shown) == len(tokens) else "unsure"
    return Judgement(verdict=verdict, by="operator", evidence=f"Released: {named or 'nothing'}")


def _settle(context: Context, index: int, item: ev.Placeholder) -> None:
    privacy, vault = context.privacy, context.privacy.vault
    app = item.package if vault.may_share(item.token) and admin_policy().allows("sharing") else None
    if item.released or (app and privacy.shares(app) and vault.share(item.token) is not None):
        return
    message = f"The planner asks to see the value of {item.token}. Send it to the cloud?"
    choices: list[ev.Choice] = ["approve", "reject"]
    if app:
        message += f" It is from {app}. If you share that app, the planner can read all its screens."
        choices.append("share")
    if app and context.save_sharing:
        choices.append("share_always")
    choice = context.control.ask("release", message, *choices, step=index, detail=item.value or "").choice
    if choice == "approve":
        vault.release(item.token)
    elif app and choice in ("share", "share_always"):
        _share(context, app, always=choice == "share_always")
        vault.share(item.token)
    else:
        vault.refuse(item.token)


def _share(context: Context, app: str, always: bool) -> None:
    """If the setting cannot be saved, the app is shared for this run, and the record says just that."""
    by: ev.SharedBy = "answer"
    if always and context.save_sharing:
        with suppress(UserError):
            context.save_sharing(app)
            by = "answer_always"
    context.control.report(ev.AppShared(package=app, by=by))
    context.privacy.share(app)
