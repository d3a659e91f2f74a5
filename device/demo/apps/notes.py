"""Notes. As in Google Keep, a note is saved as it is typed."""

from functools import partial

from .. import widgets as w
from ..data import Note
from ..lettering import wrap
from ..resources import Strings
from ..system import System
from ..view import Entry, Node, State

PACKAGE = "com.android.notes"
tr = Strings(PACKAGE)


def _ask_to_delete(ui: System, note: Note, leave: bool) -> None:
    def delete() -> None:
        ui.data.notes = [other for other in ui.data.notes if other is not note]
        if leave:
            ui.close()

    ui.confirm(tr("Delete note?"), tr("This note will be permanently deleted."), tr("Delete"), delete)


def _cards(ui: System, notes: list[Note]) -> list[Node]:
    def card(note: Note) -> Node:
        parts = (
            [w.label(note.title, (18, 14, -18, 26), 18, bold=True, id="index_note_title")]
            if note.title
            else [w.gap(12)]
        )
        if note.body:
            preview = w.paragraph(note.body, 15, 292, 18, 4, colour="muted", id="index_note_text_description")
            preview.area = (*preview.area[:3], min(preview.area[3], 61.5))
            parts.append(preview)
        delete = partial(_ask_to_delete, ui, note, leave=False)
        hold = partial(
            ui.menu, (tr("Unpin" if note.pinned else "Pin"), w.flip(vars(note), "pinned")), (tr("Delete"), delete)
        )
        item = w.column(parts, 16, 10, -16, 16, fill="tint" if note.pinned else "card", radius=18, id="note_card")
        item.kind, item.tap, item.hold = "CardView", partial(ui.open, _editor, note=note), hold
        return item

    return [card(note) for note in notes if not note.blank]


def board(ui: System, _: State) -> Node:
    def create() -> None:
        ui.data.notes.insert(0, note := Note())
        ui.open(_editor, note=note)

    pinned, others = (_cards(ui, [note for note in ui.data.notes if note.pinned == wanted]) for wanted in (True, False))
    items = [w.heading(tr("Pinned")), *pinned, w.heading(tr("Others")), *others] if pinned else others
    search = w.search_bar(tr("Search your notes"), partial(ui.open, _search, focus="query"))
    new = w.fab("add", tr("New note"), create, id="new_note_button")
    return w.page(
        w.toolbar(tr("Notes")), [search, w.gap(4), *w.or_nothing(items, tr("No notes")), w.gap(88)], new, id="notes"
    )


def _search(ui: System, state: State) -> Node:
    found = [note for note in ui.data.notes if w.matches(state, note.title, note.body)]
    return w.page(w.search_toolbar(tr("Search your notes"), state, ui.close), w.or_nothing(_cards(ui, found)))


def _editor(ui: System, state: State) -> Node:
    note: Note = state["note"]
    actions = [
        ("push_pin", tr("Unpin" if note.pinned else "Pin"), w.flip(vars(note), "pinned")),
        ("delete_outline", tr("Delete"), partial(_ask_to_delete, ui, note, leave=True)),
        ("check", tr("Save"), ui.close),
    ]
    bar = w.toolbar("", ui.close, actions)
    bar.children[1].colour = "accent" if note.pinned else "line"
    height = max(340, 25 * len(wrap(note.body, 312, 18)))
    fields = [
        w.field(
            tr("Title"), Entry(vars(note), "title"), (24, 4, -24, 52), outline="", inset=0, size=26, id="editable_title"
        ),
        w.field(
            tr("Note"),
            Entry(vars(note), "body", multiline=True),
            (24, 8, 312, height),
            outline="",
            inset=0,
            size=18,
            id="edit_note_text",
        ),
    ]
    return w.page(bar, fields)
