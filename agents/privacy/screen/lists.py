"""A screen's lists, their rows and their columns, judged by its structure alone."""

from collections import defaultdict
from dataclasses import dataclass

from ....device.screen import Element, Screen
from ..task.shapes import kind_of_content

LIST_CLASSES = ("Recycler", "ListView", "GridView")


@dataclass(eq=False)
class Table:
    """Rows of one sort in one list. A column holds the elements that play the same part in each."""

    rows: list[Element]
    titles: list[Element]  # each row's first text that has words
    columns: list[list[Element]]

    @property
    def is_dated(self) -> bool:
        """As chats, files and payments are. One or two such rows are a form's start and end."""
        cells = (cell for column in self.columns for cell in column)
        return sum(kind_of_content(cell.text) in ("DATE", "TIME") for cell in cells) >= max(3, len(self.rows) - 1)


def rows_of(screen: Screen) -> dict[Element, Element]:
    """For each element in a list, the row that it belongs to."""
    rows: dict[Element, Element] = {}
    for parent in screen.elements:
        children = parent.children
        shapes = {(child.class_name, child.resource_id, bool(child.children), child.box.left) for child in children}
        repeats = len(children) >= 3 and len(shapes) == 1 and children[0].box.width > screen.width / 2
        scrolls = parent.role == "list" and len(children) > 1 and "WebView" not in parent.class_name
        if repeats or scrolls or any(name in parent.class_name for name in LIST_CLASSES):
            rows |= {element: row for row in children for element in row.subtree()}
    return rows


def tables_of(rows: dict[Element, Element]) -> list[Table]:
    cells: dict[Element, list[Element]] = defaultdict(list)
    for element, row in rows.items():
        if (element.text or element.description) and element.role not in ("field", "tab"):
            cells[row].append(element)
    sorts: dict[object, list[Element]] = defaultdict(list)
    for row in cells:
        sorts[row.parent, row.class_name, row.clickable].append(row)
    return [_table({row: cells[row] for row in alike}) for alike in sorts.values()]


def _table(cells: dict[Element, list[Element]]) -> Table:
    titles, columns = [], defaultdict(list)
    for own in cells.values():
        worded = [cell for cell in own if sum(map(str.isalpha, cell.label)) > 1 or not cell.label.isascii()]
        worded = [cell for cell in worded if kind_of_content(cell.label) not in ("DATE", "TIME", "AMOUNT")]
        titles += (title := sorted(worded, key=lambda cell: not cell.text)[:1])
        for cell in own:
            part = (cell.resource_id, cell.class_name, bool(cell.text), cell in worded)
            columns["title" if cell in title else part].append(cell)
    return Table([*cells], titles, [*columns.values()])


def correspondence(screen: Screen) -> set[Element]:
    """Notifications, and the texts above a field for a reply: a chat's name and its messages."""
    if screen.package.endswith(".systemui") and not screen.dialog:
        edge = screen.height
    else:
        fields = screen.fields
        edge = fields[0].box.top if len(fields) == 1 and screen.is_composer(fields[0]) else 0
    return {e for e in screen.elements if e.text and e.box.bottom <= edge and not is_control(e)}


def is_control(element: Element) -> bool:
    """Whether it is a button, a switch, a tab or a field, or the caption of one."""
    parts = [element, *element.ancestors()][:3]
    return element.role in ("button", "switch", "field") or any(part.role == "tab" for part in parts)


def is_tappable(element: Element) -> bool:
    """Whether it is, or labels, something small that takes a tap."""
    return any(part.clickable and part.box.height < 6 * element.box.height for part in [element, *element.ancestors()])
