"""The Setup tab's card for the vision models."""

from functools import partial

import gradio as gr

from ...agents.cloud.admin import admin_policy
from ...agents.perception.vision import CATALOGUE, FORMATS, Role
from ...device.errors import UserError
from ..hub import Hub
from ..settings import with_changes
from ..setup.addresses import model_server_changes, shown
from ..setup.checks import Result, check_model
from .listing import panel
from .setup_parts import Updates, act, as_json, card, field, said
from .shared import on_open

ROLES: dict[Role, str] = {"observer": "Observer, which judges screens", "executor": "Executor, which finds targets"}
PROFILES = [("Beside the text", "ladder"), ("Alone (paper)", "paper"), ("Off", "off")]


def models_card(hub: Hub) -> None:
    with card("models", "Vision models", "Optional. They look at screenshots, where a screen's text is not enough."):
        profile = gr.Radio(PROFILES, label="Ask them", show_label=False)
        observer, executor = (_model_list(role) for role in ROLES)
        with gr.Accordion("Model servers and formats", open=False):
            observer_url = field("Observer's server", "None: it runs in this process")
            executor_url = field("Executor's server", "None: it runs in this process")
            trusted = field("Other computers trusted with screenshots", "Host names, with commas between")
            key = field("The servers' key", type="password")
            extra = field("The servers' extra parameters, as JSON", "None")
            form = gr.Dropdown(list(FORMATS), label="Executor's format", allow_custom_value=True)
        with gr.Row():
            save = gr.Button("Save models", variant="primary")
            test = gr.Button("Test models")
        status = panel()
        with gr.Row():
            downloads: dict[Role, gr.Button] = {
                role: gr.Button(f"Download the {role}", visible=False) for role in ROLES
            }
    timer = gr.Timer(1, active=False)

    def progress() -> Updates:
        statuses = [hub.models.status(role) for role in ROLES]
        updates: Updates = {
            status: "",
            timer: gr.Timer(active=any(s.state in ("downloading", "loading") for s in statuses)),
        }
        for one in statuses:
            state = "pass" if one.state in ("ready", "idle") else "fail" if one.state == "unavailable" else "note"
            updates[status] += said(Result(state, one.message), one.role.title())
            here = not getattr(hub.settings, f"{one.role}_url")
            updates[downloads[one.role]] = gr.update(visible=here and one.state in ("absent", "unavailable"))
        return updates

    def show() -> Updates:
        settings, policy = hub.settings, admin_policy()
        offered = {name: one for name, one in PROFILES if one != "paper" or policy.allows("screenshots", "releases")}
        in_use = settings.profile if settings.vlm else "off"
        return progress() | {
            profile: gr.update(choices=[*offered.items()], value=in_use if in_use in offered.values() else "ladder"),
            observer: settings.observer_model,
            executor: settings.executor_model,
            observer_url: shown(settings.observer_url, settings),
            executor_url: shown(settings.executor_url, settings),
            trusted: gr.update(value=", ".join(settings.trusted_hosts), visible=policy.allows("screenshots")),
            key: gr.update(value="", placeholder="Set for these addresses" if settings.vision_api_key else "None"),
            extra: as_json(settings.vision_extra_body),
            form: settings.executor_format,
        }

    def keep(
        use: str,
        judge: str,
        finder: str,
        judge_url: str,
        finder_url: str,
        hosts: str,
        new_key: str,
        style: str,
        more: str,
    ) -> Updates:
        if not (judge and judge.strip() and finder and finder.strip()):
            raise UserError("A model has no name. Choose one from the list, or type its name or folder.")
        hub.configure(
            vlm=use != "off",
            profile="paper" if use == "paper" else "ladder",
            observer_model=judge.strip(),
            executor_model=finder.strip(),
            executor_format=style,
            trusted_hosts=hosts,
            vision_extra_body=with_changes(hub.settings, vision_extra_body=more).vision_extra_body,
            **model_server_changes(hub.settings, judge_url, finder_url, new_key),
        )
        return show()

    def examine() -> Updates:
        return {status: "".join(said(check_model(hub, role), role.title()) for role in ROLES)}

    def download(role: Role) -> Updates:
        hub.models.download(role)
        return progress()

    def format_of(model: str, present: str) -> str:
        return next((offer.format for offer in CATALOGUE if (offer.role, offer.model) == ("executor", model)), present)

    fields = [profile, observer, executor, observer_url, executor_url, trusted, key, form, extra]
    live = [status, timer, *downloads.values()]
    on_open(show, None, [*live, *fields])
    timer.tick(progress, None, live, show_progress="hidden")
    executor.select(format_of, [executor, form], form, show_progress="hidden")
    act(save.click, keep, fields, *live, *fields)
    act(test.click, examine, [], status)
    for role, button in downloads.items():
        button.click(partial(download, role), None, live, show_progress="hidden")


def _model_list(role: Role) -> gr.Dropdown:
    offers = [offer.model for offer in CATALOGUE if offer.role == role]
    return gr.Dropdown(offers, label=ROLES[role], allow_custom_value=True)
