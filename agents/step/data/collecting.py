"""`collect`: a whole list becomes a table on the device."""

from collections import Counter

from ....device.screen import Screen
from ... import events as ev
from ...data.pieces import Piece
from ...findings import Judgement, Row, Table
from ...perception.pages import main_list, same_page
from ...perception.reading import read
from ...plans import Step, Target
from ..context import Context, StepFailed
from ..recovery import MAX_LEVELS, Recovery
from ..risk import risk_of
from .rows import RowLocator
from .scanner import MAX_ROWS, Scanner

MAX_OPENED = 200  # rows whose own page is read
FEWEST_GUESSED = 3  # rows that their spacing alone can tell from a notice


def collect(context: Context, index: int, recovery: Recovery, step: Step) -> Judgement:
    recovery.wait_until_idle()
    recovery.close_keyboard()
    scanner, view = Scanner(context, recovery, step), context.tracker.view
    *_, stitching = scanner.scan()

    def storable(text: str) -> str:
        return context.privacy.storable_text(text, view)

    def stored(row: Row) -> Row:
        texts = {"cells": [*map(storable, row.cells)], "marks": [*map(storable, row.marks)]}
        return row.model_copy(update={**texts, "heading": storable(row.heading)})

    rows, pieces = context.parser.rows([*map(stored, stitching.rows()[:MAX_ROWS])]), stitching.pieces()
    is_a_notice = len(rows) == 1 and len(rows[0].cells) == 1 and not pieces[0].element.clickable
    is_few = len(rows) < FEWEST_GUESSED
    if is_a_notice and context.privacy.is_wording(rows[0].text, view.screen.package):
        rows, doubt = [], ""
    else:
        doubt = _doubt(rows, pieces, context.tracker.screen, is_a_notice or (stitching.guessed and is_few))
    table = Table(name=step.table or "", rows=rows, gap=scanner.gap or doubt)
    if step.details:
        table = _with_details(context, index, recovery, step, table)
    context.emit(ev.ListCollected(step=index, table=table))
    count = f"{len(rows):,} row{'s' * (len(rows) != 1)}"
    by = "ocr" if any(piece.element.class_name == "ocr" for piece in pieces) else "tree"
    if table.gap:
        return Judgement(verdict="unsure", by=by, evidence=f"read {count}, which may not be all: {table.gap}")
    return Judgement(verdict="pass", by=by, evidence=f"read {count}, from the list's start to its end")


def return_to_list(context: Context, recovery: Recovery, frame: str) -> bool:
    """Back to the page of that frame, without leaving its app."""
    tracker, page = context.tracker, context.state.page(frame)
    for _ in range(MAX_LEVELS):
        if same_page(page, tracker.page):
            return True
        if not (tracker.page.inner or tracker.screen.keyboard) or tracker.page.package != page.package:
            break
        recovery.touch("Go back to the list", context.phone.press, "back")
    return False


def _doubt(rows: list[Row], pieces: list[Piece], screen: Screen, may_be_a_notice: bool) -> str:
    """Why rows that were read to the end may still not be the list."""
    if not rows:
        shown = main_list(screen)
        return "its rows have no text" if shown and len(shown.children) > 2 else ""
    if may_be_a_notice:
        return "its texts may be no rows"
    if _has_a_stranger(pieces):
        return "one entry is unlike the others, and may be an advertisement"
    return "its last row may be a total" if _ends_with_a_total(rows) else ""


def _has_a_stranger(pieces: list[Piece]) -> bool:
    """A row whose texts all have ids that hardly another row has."""
    ids = [{leaf.id for leaf in piece.leaves} for piece in pieces]
    counts = Counter(id for own in ids for id in own)
    return any(all(id and counts[id] < len(ids) / 8 for id in own) for own in ids)


def _ends_with_a_total(rows: list[Row]) -> bool:
    *parts, last = (row.amount or 0 for row in rows)
    return sum(map(bool, parts)) > 2 and bool(last) and abs(abs(sum(parts)) - abs(last)) < 0.005


def _with_details(context: Context, index: int, recovery: Recovery, step: Step, table: Table) -> Table:
    if len(table.rows) > MAX_OPENED:
        raise StepFailed(f"details are read for at most {MAX_OPENED} rows; narrow the list first")
    tracker, start, rows = context.tracker, context.tracker.frame, []
    for n, row in enumerate(table.rows, 1):
        title = Target(say="the row", labels=[row.title], role="item")
        found = RowLocator(context, index, recovery, step, table, n, title).find()
        there = found.point and tracker.screen.element_at(found.point)
        risk = risk_of(Step(action="tap", target=title), tracker.screen, found)
        if not (found.point and there) or there.checkable or risk:
            raise StepFailed("a tap on a row might do more than open it, so no details were read")
        before = tracker.page
        recovery.touch("Open a row for its details", context.phone.tap, found.point)
        if not recovery.wait_until(lambda before=before: not same_page(before, tracker.page), 2):
            raise StepFailed("a row did not open a page of its own")
        recovery.wait_until_idle()
        details = {name: _detail(context, recovery, target) for name, target in step.details.items()}
        if n == 1 and (lacking := [name for name, value in details.items() if value is None]):
            raise StepFailed(f"this is the first row's page, and {', '.join(lacking)} was not found on it")
        rows.append(row.model_copy(update={"details": details}))
        recovery.touch("Go back to the list", context.phone.press, "back")
        if not return_to_list(context, recovery, start):
            raise StepFailed("going back from a row's page did not lead to the list")
    lacks = any(value is None for row in rows for value in row.details.values())
    return table.model_copy(update={"rows": rows, "gap": table.gap or "a row's page lacked a detail" * lacks})


def _detail(context: Context, recovery: Recovery, target: Target) -> str | None:
    def value() -> str:
        return read(context.executor, target, context.tracker.view).text

    is_there = recovery.wait_until(lambda: bool(value()), 0.6) or recovery.scroll_until(lambda: bool(value()), ["down"])
    return context.privacy.storable_text(value(), context.tracker.view) if is_there else None
