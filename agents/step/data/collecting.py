"""`collect`: a whole list becomes a table on the device."""

from ... import events as ev
from ...findings import Judgement, Table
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

    rows = [
        row.model_copy(update={"cells": [*map(storable, row.cells)], "heading": storable(row.heading)})
        for row in stitching.rows()[:MAX_ROWS]
    ]
    is_doubtful = stitching.guessed and 0 < len(rows) < FEWEST_GUESSED
    is_mute = not rows and (shown := main_list(context.tracker.screen)) is not None and len(shown.children) > 2
    table = Table(
        name=step.table or "",
        rows=context.parser.rows(rows),
        gap=scanner.gap or "its rows could not be told apart, or have no text" * (is_doubtful or is_mute),
    )
    if step.details:
        table = _with_details(context, index, recovery, step, table)
    context.emit(ev.ListCollected(step=index, table=table))
    count = f"{len(rows):,} row{'s' * (len(rows) != 1)}"
    by = "ocr" if any(piece.element.class_name == "ocr" for piece in stitching.pieces()) else "tree"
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
