"""The pieces that the Setup tab's cards are made of."""

import functools
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from ...device.errors import UserError
from ..setup.checks import Result
from .listing import panel
from .render import render

Updates = dict[Any, Any]


@contextmanager
def card(name: str, title: str, words: str) -> Iterator[None]:
    with gr.Column(elem_id=f"setup-{name}", elem_classes="setup-card"):
        panel().value = render("setup/heading.html", title=title, words=words)
        yield


def field(label: str, placeholder: str = "", **options: Any) -> gr.Textbox:
    attributes = gr.InputHTMLAttributes(autocomplete="off", spellcheck=False)
    return gr.Textbox(label=label, placeholder=placeholder, max_lines=1, html_attributes=attributes, **options)


def as_json(parameters: dict[str, Any]) -> str:
    return json.dumps(parameters, ensure_ascii=False) if parameters else ""


def said(result: Result, name: str = "") -> str:
    return render("setup/result.html", results=[(name, result)])


def act(
    listener: Callable[..., Any], handler: Callable[..., Updates], inputs: list[Any], status: Any, *others: Any
) -> Any:
    """Run the handler, saying meanwhile that it is at work. A refusal is shown in `status`, and the fields stay."""

    @functools.wraps(handler)
    def explained(*values: Any) -> Updates:
        try:
            return handler(*values)
        except UserError as error:
            return {status: said(Result("fail", str(error)))}

    begun = listener(lambda: said(Result("note", "Working…")), None, status, show_progress="hidden")
    return begun.then(explained, inputs, [status, *others], show_progress="hidden")
