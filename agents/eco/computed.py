"""What the steps over data add to a run's outcome."""

from collections.abc import Iterator

from ..data.query import data_of
from ..findings import Data
from ..items import left_over
from ..state import RunState
from ..step.data import results_behind
from .moves import Move


def answer_of(state: RunState, answer: Move) -> tuple[str, Data]:
    """Its text, with what its results passed over, and the result that it quotes."""
    results = results_behind(state, answer.index)
    notes = " ".join(dict.fromkeys(result.note for result in results if result.note))
    quoted = results[: len(results) - bool(answer.result.condition)]
    return f"{answer.step.text}" + f" ({notes})" * bool(notes), data_of(quoted[0]) if len(quoted) == 1 else None


def about_data(state: RunState, moves: list[Move]) -> Iterator[str]:
    """An `each` must have seen all its items through, or a later one for it. A doubtful result must not be entered."""
    for move in moves:
        result = move.result.result if move.step.action == "each" else None
        if result and (result.doubt or (move.result.items and left_over(state, move.index))):
            yield f"Step {move.index + 1} was not seen through for all its items."
    for move in entered_results(moves):
        if move.result.result and move.result.result.doubt:
            yield f"What step {move.index + 1} computed was entered, though {move.result.result.doubt}."


def entered_results(moves: list[Move]) -> list[Move]:
    computed = (move for move in moves if move.step.action == "compute" and move.result.result)
    return [one for one in computed if any((one.step.text or "") in move.step.typed for move in moves[one.index :])]


def nothing_was_needed(moves: list[Move]) -> str | None:
    """The proof, where the phone's own data said that there was nothing to do."""
    if any(move.kind in ("input", "change") for move in moves):
        return None
    for move in moves:
        condition, result = move.result.condition, move.result.result
        would_act = move.step.action not in ("give_up", "look", "reveal", "answer", "ask")
        if condition and not condition.holds and condition.result.grounded and would_act:
            return f"The phone's data show that step {move.index + 1} was not needed."
        if move.step.action == "each" and move.passed and result and result.tables and not result.rows:
            return f"The whole list was read, and step {move.index + 1} found no item to deal with."
    return None
