"""One page of the history."""

from ...db.store import Store
from .pages import page

PAGE_SIZE = 20


def run_list(store: Store, owner: str, search: str, first: int) -> tuple[str, int, int]:
    """The page that begins at `first`, or the nearest one; where it really begins; and how many runs match."""
    first = max(0, first)
    runs, total = store.runs(owner, search, PAGE_SIZE, first)
    if total and not runs:
        return run_list(store, owner, search, (total - 1) // PAGE_SIZE * PAGE_SIZE)
    return page("history/list.html", runs=runs, first=first, total=total, search=search), first, total
