"""Messages, laid out as Google's."""

import re
from functools import partial

from .. import formats
from .. import widgets as w
from ..data import Message, PhoneData, same_number
from ..lettering import text_width, wrap
from ..resources import Strings
from ..system import System
from ..view import DECOR, Entry, Node, State

PACKAGE = "com.google.android.apps.messaging"
BUBBLE_TEXT = 240
tr = Strings(PACKAGE)


def _name(data: PhoneData, number: str) -> str:
    return contact.name if (contact := data.contact_for(number)) else number


def _when(message: Message) -> str:
    return tr(message.time) if message.time == "Now" else formats.moment(message.time)


def _ask_to_delete(ui: System, number: str, leave: bool) -> None:
    def delete() -> None:
        ui.data.messages = [message for message in ui.data.messages if not same_number(message.number, number)]
        if leave:
            ui.close()

    ui.confirm(tr("Delete this conversation?"), tr("This action cannot be undone."), tr("Delete"), delete)


def _threads(ui: System, state: State) -> list[Node]:
    latest: dict[str, Message] = {}
    for message in reversed(ui.data.messages):
        if w.matches(state, (name := _name(ui.data, message.number)), message.text):
            latest.setdefault(name, message)
    rows = []
    for name, message in latest.items():
        snippet = tr("You: %s", message.text) if message.sent else message.text
        parts = [
            w.avatar(name, (16, None, 48, 48)),
            w.label(name, (78, 13, -76, 26), 18, id="conversation_name"),
            w.label(snippet, (78, 40, -20, 22), 14, colour="muted", id="conversation_snippet"),
            w.end_label(_when(message), 16, 16, 12, colour="muted", id="conversation_timestamp"),
        ]
        tap = partial(ui.open, conversation, number=message.number)
        hold = partial(ui.menu, (tr("Delete"), partial(_ask_to_delete, ui, message.number, leave=False)))
        rows.append(Node("RelativeLayout", (0, 0, 0, 76), parts, id="swipeableContainer", tap=tap, hold=hold))
    return w.or_nothing(rows)


def inbox(ui: System, state: State) -> Node:
    start = w.button(
        tr("Start chat"), partial(ui.open, _recipients, focus="query"), (-172, -76, 156, 60), id="start_chat_fab"
    )
    start.fill, start.colour, start.radius, start.shadow = "tint", "on_tint", 20, True
    start.centred, start.inset, start.size = False, 30, 16
    start.children = [w.icon("chat", (-42, None, 22, 22), 22, "on_tint", DECOR)]
    bar = w.toolbar(tr("Messages"), actions=[("search", tr("Search"), partial(ui.open, _search, focus="query"))])
    return w.page(bar, [*_threads(ui, state), w.gap(88)], start, id="android:id/list")


def _search(ui: System, state: State) -> Node:
    return w.page(w.search_toolbar(tr("Search messages"), state, ui.close), _threads(ui, state))


def _recipients(ui: System, state: State) -> Node:
    query = state.get("query", "").strip()
    found = [(c.name, c.phone) for c in ui.data.contacts if c.phone and w.matches(state, c.name, c.phone)]
    if not found and re.fullmatch(r"[+(]*\d[-\d() .]{2,}", query):
        found = [(tr("Send to %s", query), query)]
    rows = [
        w.row(
            name,
            number,
            w.avatar(name, (18, None, 40, 40)),
            tap=partial(ui.open, conversation, replace=True, number=number),
        )
        for name, number in found
    ]
    entry = Entry(state, "query", submit=rows[0].tap if rows and query else None)
    box = w.field(
        tr("Type a name, phone number, or email"), entry, (52, 0, -8, 0), outline="", inset=4, id="recipient_text_view"
    )
    to = Node("LinearLayout", (0, 0, 0, 52), [w.label(tr("To"), (24, None, 28, 24), colour="muted"), box], fill="card")
    return w.page(w.toolbar(tr("New conversation"), ui.close), [to, *w.or_nothing(rows)])


def _bubble(message: Message) -> Node:
    width = max(text_width(line, 16) for line in wrap(message.text, BUBBLE_TEXT, 16)) + 1
    colour, fill = ("on_accent", "accent") if message.sent else ("text", "card")
    text = w.paragraph(message.text, 16, width, 16, 10, colour=colour, id="message_text")
    bubble = w.column(
        [text], -width - 44 if message.sent else 12, 0, width + 32, 10, fill=fill, radius=21, id="message_content"
    )
    return w.column([bubble], y=8, id="conversation_message_view")


def conversation(ui: System, state: State) -> Node:
    number, draft = state["number"], state.get("draft", "")

    def send() -> None:
        ui.data.messages.append(Message(number, draft, sent=True))
        state["draft"] = ""

    thread = [message for message in ui.data.messages if same_number(message.number, number)]
    items = [w.label(_when(thread[0]), (0, 8, 0, 24), 12, colour="muted", centred=True)] if thread else []
    items += [*map(_bubble, thread), w.gap(8)]
    height = 30 + 22 * min(len(wrap(draft, 244, 16)), 5)
    box = w.field(
        tr("Text message"),
        Entry(state, "draft", multiline=True),
        (16, 15, 244, -8),
        outline="",
        inset=0,
        id="compose_message_text",
    )
    ready = bool(draft.strip())
    colour, fill = ("on_accent", "accent") if ready else ("line", "card")
    composer = [
        Node("FrameLayout", (12, 0, -72, 0), [box], fill="card", radius=26),
        w.icon(
            "send",
            (-64, -52, 52, 52),
            24,
            colour,
            "ImageButton",
            fill=fill,
            radius=26,
            id="send_message_button",
            description=tr("Send SMS"),
            tap=lambda: ui.commit(send, ui.top.scrolled.clear),
            enabled=ready,
        ),
    ]
    more = partial(ui.menu, (tr("Delete"), partial(_ask_to_delete, ui, number, leave=True)))
    bar = w.toolbar(_name(ui.data, number), ui.close, [("more_vert", tr("More options"), more)])
    compose = Node("LinearLayout", (0, -height - 8, 0, height), composer, id="message_compose_view")
    page = w.page(bar, items, compose, bottom=height + 12, scrolls="from_end", id="android:id/list")
    page.fits_system_windows = True
    return page
