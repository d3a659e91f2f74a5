"""Notes. As in Google Keep, a note is saved as it is typed."""

from functools import partial

from .. import widgets as w
from ..data import Note
from ..lettering import wrap
from ..system import System
from ..view import Entry, Node, State


def _ask_to_delete(ui: System, note: Note, leave: bool) -> None:
    def delete() -> None:
        ui.data.notes = [other for other in ui.data.notes if other is not note]
        if leave:
            ui.close()

    ui.confirm("Delete note?", "This note will be permanently deleted.", "Delete", delete)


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
        hold = partial(ui.menu, ("Unpin" if note.pinned else "Pin", w.flip(vars(note), "pinned")), ("Delete", delete))
        item = w.column(parts, 16, 10, -16, 16, fill="tint" if note.pinned else "card", radius=18, id="note_card")
        item.kind, item.tap, item.hold = "CardView", partial(ui.open, _editor, note=note), hold
        return item

    return [card(note) for note in notes if not note.blank]


def board(ui: System, _: State) -> Node:
    def create() -> None:
        ui.data.notes.insert(0, note := Note())
        ui.open(_editor, note=note)

    pinned, others = (_cards(ui, [note for note in ui.data.notes if note.pinned == wanted]) for wanted in (True, False))
    items = [w.heading("Pinned"), *pinned, w.heading("Others"), *others] if pinned else others
    search = w.search_bar("Search your notes", partial(ui.open, _search, focus="query"))
    new = w.fab("add", "New note", create, id="new_note_button")
    return w.page(w.toolbar("Notes"), [search, w.gap(4), *w.or_nothing(items, "No notes"), w.gap(88)], new, id="notes")


def _search(ui: System, state: State) -> Node:
    found = [note for note in ui.data.notes if w.matches(state, note.title, note.body)]
    return w.page(w.search_toolbar("Search your notes", state, ui.close), w.or_nothing(_cards(ui, found)))


def _editor(ui: System, state: State) -> Node:
    note: Note = state["note"]
    actions = [
        ("push_pin", "Unpin" if note.pinned else "Pin", w.flip(vars(note), "pinned")),
        ("delete_outline", "Delete", partial(_ask_to_delete, ui, note, leave=True)),
        ("check", "Save", ui.close),
    ]
    bar = w.toolbar("", ui.close, actions)
    bar.children[1].colour = "accent" if note.pinned else "line"
    height = max(340, 25 * len(wrap(note.body, 312, 18)))
    fields = [
        w.field(
            "Title", Entry(vars(note), "title"), (24, 4, -24, 52), outline="", inset=0, size=26, id="editable_title"
        ),
        w.field(
            "Note",
            Entry(vars(note), "body", multiline=True),
            (24, 8, 312, height),
            outline="",
            inset=0,
            size=18,
            id="edit_note_text",
        ),
    ]
    return w.page(bar, fields)
