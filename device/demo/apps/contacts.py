"""Contacts, laid out as Google's."""

import re
from dataclasses import replace
from functools import partial

from .. import widgets as w
from ..data import Contact, digits
from ..lettering import text_width
from ..resources import Strings
from ..system import System
from ..view import FULL, Action, Entry, Node, State
from . import dialer, messages

PACKAGE = "com.google.android.contacts"
tr = Strings(PACKAGE)
PARTS = {"phone": 3, "phone_prefix": 3, "phone_line": 4}  # the boxes of a split number, and their lengths
FIELDS = (
    ("first", "First name", "person_outline"),
    ("last", "Last name", ""),
    ("company", "Company", "business"),
    ("phone", "Phone", "call"),
    ("email", "Email", "mail_outline"),
)


def directory(ui: System, _: State) -> Node:
    favorites = _rows(ui, [contact for contact in ui.data.contacts if contact.favorite])
    items = [w.heading(tr("Favorites")), *favorites] if favorites else []
    items += [w.heading(tr("All contacts")), *_rows(ui, ui.data.contacts), w.gap(88)]
    search = w.search_bar(tr("Search contacts"), partial(ui.open, _search, focus="query"))
    create = w.fab("add", tr("Create contact"), partial(_edit, ui, None), id="floating_action_button")
    return w.page(search, items, create, id="android:id/list")


def _rows(ui: System, contacts: list[Contact]) -> list[Node]:
    return [
        w.row(
            contact.name, start=w.avatar(contact.name, (18, None, 40, 40)), tap=partial(ui.open, _card, contact=contact)
        )
        for contact in sorted(contacts, key=lambda contact: contact.name.casefold())
    ]


def _search(ui: System, state: State) -> Node:
    found = [contact for contact in ui.data.contacts if w.matches(state, contact.name, contact.phone, contact.email)]
    return w.page(w.search_toolbar(tr("Search contacts"), state, ui.close), w.or_nothing(_rows(ui, found)))


def _card(ui: System, state: State) -> Node:
    contact: Contact = state["contact"]

    def delete() -> None:
        ui.data.contacts = [other for other in ui.data.contacts if other is not contact]
        ui.close()

    def verb(name: str, text: str, tap: Action) -> Node:
        disc = w.icon(name, (None, 0, 56, 56), 24, "on_tint", fill="tint", radius=28)
        parts = [disc, w.label(tr(text), (0, 60, 0, 22), 14, bold=True, centred=True)]
        return Node("LinearLayout", FULL, parts, id=f"verb_{text.lower()}", tap=tap, enabled=bool(contact.phone))

    question = tr("Allow %s to make and manage phone calls?", tr("Contacts"))
    dial = partial(dialer.call, ui, contact.phone, contact.name)
    call = partial(ui.with_permission, "Contacts: make and manage phone calls", question, dial)
    text = partial(ui.open, messages.conversation, package=messages.PACKAGE, number=contact.phone)
    ask = partial(
        ui.confirm,
        tr("Delete contact?"),
        tr("This contact will be permanently deleted from your device."),
        tr("Delete"),
        delete,
    )
    star = ("star", tr("Remove from favorites")) if contact.favorite else ("star_border", tr("Add to favorites"))
    actions = [
        ("edit", tr("Edit contact"), partial(_edit, ui, contact)),
        (*star, w.flip(vars(contact), "favorite")),
        ("more_vert", tr("More options"), partial(ui.menu, (tr("Delete"), ask))),
    ]
    details = (
        ("call", contact.phone, "Mobile"),
        ("mail_outline", contact.email, "Email"),
        ("place", contact.address, "Address"),
    )
    info = [w.row(value, tr(kind), w.icon(name, (24, None, 24, 24))) for name, value, kind in details if value]
    for item in info:
        item.children[1].children[0].size = 15
    items = [
        w.avatar(contact.name, (None, 8, 128, 128)),
        w.label(contact.name, (16, 16, -16, 40), 28, centred=True, id="large_title"),
        w.label(contact.company, (16, 0, -16, 24), colour="muted", centred=True, id="organization_name"),
        Node("LinearLayout", (72, 20, -72, 84), [verb("call", "Call", call), verb("chat", "Text", text)], "row"),
        w.column(
            [w.label(tr("Contact info"), (24, 14, -24, 28), bold=True), *info], 12, 20, -12, 8, fill="card", radius=24
        ),
    ]
    return w.page(w.toolbar("", ui.close, actions), items)


def _edit(ui: System, contact: Contact | None) -> None:
    ui.open(_editor, contact=contact, **_form(contact))


def _form(contact: Contact | None) -> State:
    """The draft, and its number in three parts, for when that field is split."""
    draft = replace(contact) if contact else Contact()
    return {"draft": draft, "parts": dict(zip(PARTS, _groups(digits(draft.phone)), strict=True))}


def _groups(number: str) -> tuple[str, str, str]:
    return number[:3], number[3:6], number[6:]


def _figures(text: str) -> str:
    return re.sub(r"[^0-9]", "", text)


def _with_dashes(text: str) -> str:
    return "-".join(filter(None, _groups(_figures(text).removeprefix("1"))))


def _editor(ui: System, state: State) -> Node:
    contact, draft, wanted = state["contact"], state["draft"], ui.disturbances()
    entered = replace(draft)
    if wanted.split_fields and (number := "".join(state["parts"].values())) != digits(draft.phone):
        entered.phone = _with_dashes(number)

    def store() -> None:
        if contact:
            vars(contact).update(vars(entered))
        elif entered.name:
            ui.data.contacts.append(entered)

    def leave() -> None:
        if contact or not entered.name:
            ui.close()
        else:
            ui.open(_card, replace=True, contact=entered)

    def reload() -> None:
        state.update(_form(contact))
        if entered != state["draft"]:
            ui.data.mishaps.append("lost a form by pulling it down")

    def line(key: str, hint: str, name: str) -> Node:
        entry = Entry(vars(draft), key, format=_with_dashes if key == "phone" and wanted.reformatting_fields else str)
        boxes = [w.field(tr(hint), entry, (56, 0, -24, 0), id=hint.lower().replace(" ", "_"))]
        if key == "phone" and wanted.split_fields:
            boxes = [
                w.field("" if n else tr(hint), part, (56 + 96 * n, 0, 88, 0))
                for n, (id, length) in enumerate(PARTS.items())
                for part in [Entry(state["parts"], id, format=_figures, length=length)]
            ]
        return Node("LinearLayout", (0, 12, 0, 56), [w.icon(name, (16, None, 24, 24)), *boxes] if name else boxes)

    save = partial(ui.commit, store, leave, tr("Contact saved"))
    width = max(84, text_width(tr("Save"), 15, True) + 24)
    bar = w.toolbar("", extra=[
        w.icon_button("close", tr("Cancel"), ui.close, 4),
        w.label(tr("Edit contact") if contact else tr("Create contact"), (60, None, -20 - width, 32), 22),
        w.button(tr("Save"), save, (-16 - width, None, width, 40), id="toolbar_button"),
    ])  # fmt: skip
    photo = w.icon("person", (None, 4, 72, 72), 40, "on_tint", fill="tint", radius=36, id="photo")
    items = [photo, *(line(*spec) for spec in FIELDS), w.gap(12)]
    return w.page(bar, items, id="contact_editor_scroller", refresh=ui.refreshing(reload))
