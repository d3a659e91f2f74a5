"""Finds a collected row on the phone again, though the list may have changed and other rows may bear its title."""

from functools import partial

from ....device.screen import Element
from ... import events as ev
from ...data.pieces import Piece
from ...findings import Location, Row, Table
from ...plans import Step, Target
from ..context import Context, StepFailed
from ..recovery import Recovery
from ..uncovering import uncover
from .scanner import Scanner

GONE = "the row is no longer in the list, so nothing was done"


class RowLocator:
    """Takes a Locator's place for a target that stands for row `n` of a table. `collect` is the step that filled it."""

    def __init__(
        self, context: Context, index: int, recovery: Recovery, collect: Step, table: Table, n: int, target: Target
    ) -> None:
        self._context, self._index, self._recovery, self._target = context, index, recovery, target
        self._scanner, self._rows, self._n = Scanner(context, recovery, collect), table.rows, n
        self.done: list[int] = []  # the rows that an `each` has dealt with

    def turns_up(self) -> bool:
        return self._seek() is not None

    def find(self) -> Location:
        context, found = self._context, Location(evidence=GONE)
        if row := self._seek():
            found = context.executor.locate_in(row, self._target, context.tracker.view)
        if row and found.covered:
            found = uncover(context, self._recovery, found, None, partial(self._near, row))
        context.emit(ev.TargetSought(step=self._index, frame=context.tracker.frame, location=found))
        if not found.point:
            raise StepFailed("the target is not in that row, so nothing was done" if row else GONE)
        return found

    def _near(self, row: Element) -> Location:
        """The same row after a small scroll."""
        cells, view = [part.text for part in row.subtree() if part.text], self._context.tracker.view
        pieces = (piece for piece in self._scanner.look() if piece.sort and {*cells} <= {*piece.cells})
        if not (piece := min(pieces, key=lambda one: abs(one.box.top - row.box.top), default=None)):
            return Location(evidence=GONE)
        return self._context.executor.locate_in(piece.element, self._target, view)

    def is_gone(self) -> bool:
        """Whether the list has one more such row fewer. A changed row is not gone."""
        row = self._rows[self._n - 1]
        namesakes = {n for n, other in enumerate(self._rows, 1) if row.title in other.cells}
        twins = {n for n in namesakes if _looks(self._rows[n - 1]) == _looks(row)}
        *_, whole = self._scanner.scan()
        left = [piece for piece in whole.pieces() if row.title in piece.cells]
        are_fewer = sum(_looks(piece) == _looks(row) for piece in left) < len(twins - {*self.done})
        return are_fewer and len(left) < len(namesakes - {*self.done}) and not self._scanner.gap

    def _seek(self) -> Element | None:
        row = self._rows[self._n - 1]
        twins = [n for n, other in enumerate(self._rows, 1) if _looks(other) == _looks(row)]
        if len(twins) > 1:
            return self._twin(row, twins)
        has_own_title = sum(row.title in other.cells for other in self._rows) == 1

        def in_sight() -> Element | None:
            look = self._scanner.look()
            pieces = [piece for piece in look if piece.sort] or look
            fitting = [piece for piece in pieces if _looks(piece) == _looks(row)]
            fitting = fitting or [piece for piece in pieces if has_own_title and row.title in piece.cells]
            return max(fitting, key=lambda piece: (piece.listed, piece.box.area)).element if fitting else None

        if in_sight() or self._recovery.scroll_until(lambda: bool(in_sight())):
            return in_sight()
        return (
            next(filter(None, (in_sight() for _ in self._scanner.scan())), None) if self._recovery.cut_short else None
        )

    def _twin(self, row: Row, twins: list[int]) -> Element | None:
        """Those of its twins that have gone or changed are taken to be the ones that were dealt with."""
        *_, whole = self._scanner.scan()
        gone = len(twins) - sum(_looks(piece) == _looks(row) for piece in whole.pieces())
        rank = twins.index(self._n) - min(max(gone, 0), sum(n < self._n and n in self.done for n in twins))
        for seen in self._scanner.scan():
            for twin in [piece for piece in seen.pieces() if _looks(piece) == _looks(row)][rank:][:1]:
                if twin.element in self._context.tracker.screen.elements:
                    return twin.element
        return None


def _looks(row: Row | Piece) -> tuple[object, ...]:
    return sorted(row.cells), row.checked, sorted(row.marks)
