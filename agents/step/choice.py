"""The right row, or none: where a name from the task fits several rows of a list, a person chooses."""

from ...device.screen import Element
from ..control import Halt
from ..findings import Location
from ..perception.matching import phrase, previews_of, row_of, texts_of, title_of
from ..plans import Target
from ..privacy.vault.placeholders import kind_of
from .context import Context, StepFailed
from .recovery import MAX_SCROLLS, Recovery
from .risk import deed_in

ONLY_MENTIONED = "no row has the target as its title, so nothing was done. These only mention it: "
MOST_OPTIONS = 12

Option = tuple[str, int]  # a row's texts, and how many rows before it on the screen have the same


class RowChoice:
    def __init__(self, context: Context, index: int, recovery: Recovery, target: Target) -> None:
        self._context, self._index, self._recovery, self._target = context, index, recovery, target
        self._tracker = context.tracker
        given = [one for one in context.privacy.vault.placeholders() if one.value and one.origin != "screen"]
        self._people = [one.value or "" for one in given if kind_of(one.token) == "PERSON"]
        self._values = [one.value or "" for one in given]

    def settle(self, found: Location) -> Location:
        """The location that was found, or that of the row that is really meant."""
        screen, target = self._tracker.screen, self._target
        points = [found.point] if found.point else found.rivals * found.ambiguous
        rows = [row for point in points if (at := screen.element_at(point)) and (row := row_of(at, screen))]
        if not rows or len(rows) < len(points) or target.role in ("field", "tab"):
            return found
        if len({row.parent for row in rows}) > 1 or not (name := self._name_in(rows[0])):
            return found
        is_sure = _is_named(rows[0], name) and not (self._leads_to_deleting() and self._tracker.page.scrolls)
        if found.point and (is_sure or (target.near and name != target.near)):
            return found
        if not (fitting := self._fitting(name)):
            mention = self._context.privacy.describe_elements(screen, rows)
            raise StepFailed(ONLY_MENTIONED + mention)
        return self._go_to(self._pick(name, fitting), name)

    def _leads_to_deleting(self) -> bool:
        """Then even a row with just that title may have a namesake further down."""
        targets = [step.target for step in self._context.steps[self._index :][:3] if step.target]
        return not self._target.nth and any(deed_in(label) == "delete" for one in targets for label in one.labels[:1])

    def _name_in(self, row: Element) -> str | None:
        """The task's name for this row. "The first result" of a search for a person must be that person too."""
        target, task = self._target, phrase(self._context.request.task)
        words = [phrase(text) for text in (*(target.labels or [target.say]), target.near or "")]
        figures = [label for label in (*target.labels, target.near or "") if phrase(label).digits]
        named = [*self._values, *self._context.intent.quotes, *(one for one in figures if task.contains(phrase(one)))]
        named = [] if target.nth else [name for name in named if any(text.contains(phrase(name)) for text in words)]
        previewed = (name for name in named if any(phrase(text).contains(phrase(name)) for text in previews_of(row)))
        return next((name for name in (*self._people, *named) if _bears(row, name)), None) or next(previewed, None)

    def _visible(self, name: str) -> dict[Option, Element]:
        screen, options = self._tracker.screen, {}
        rows = dict.fromkeys(row_of(element, screen) for element in screen.elements if element.label)
        for row in (row for row in rows if row and _bears(row, name)):
            text = " · ".join(texts_of(row))
            options[text, sum(other == text for other, _ in options)] = row
        return options

    def _fitting(self, name: str) -> dict[Option, Element]:
        """The rows of the whole list that have the name as their title, or else those that have it in their title."""
        seen = self._visible(name)
        if self._leads_to_deleting() or not any(_is_named(row, name) for row in seen.values()):
            self._recovery.scroll_until(lambda: bool(seen.update(self._visible(name))))
        # A row that the screen's edge cut was also seen whole.
        texts = [text for text, _ in seen]
        whole = {key: row for key, row in seen.items() if not any(f"{key[0]} · " in other for other in texts)}
        return {key: row for key, row in whole.items() if _is_named(row, name)} or whole

    def _pick(self, name: str, fitting: dict[Option, Element]) -> Option:
        context, options = self._context, [*fitting]
        is_exact = _is_named(fitting[options[0]], name)
        if len(options) == 1 and not is_exact and name in context.intent.quotes and name not in self._people:
            nearest = context.privacy.describe_elements(self._tracker.screen, [*fitting.values()])
            raise StepFailed(f"no row has just that title, so nothing was done. One has it in its title: {nearest}")
        if len(options) == 1 and (is_exact or not self._recovery.cut_short):
            return options[0]
        if again := [key for key in options if title_of(fitting[key]) == context.chosen.get(name)][:2]:
            options = again
            if len(again) == 1:
                return again[0]
        more = f" The list goes on beyond {MAX_SCROLLS} scrolls, so there may be more." * self._recovery.cut_short
        message = f'"{name}" fits {len(options)} of the rows.{more} Which one is meant?'
        shown = [text for text, _ in options[:MOST_OPTIONS]]
        decision = context.control.ask("choose", message, "approve", "reject", step=self._index, options=shown)
        if decision.choice == "reject" or decision.option is None:
            raise Halt("needs_operator", f'"{name}" fits several rows, and none was chosen. Name it more exactly.')
        context.control.wait_until_resumed()
        self._tracker.look()
        context.chosen[name] = title_of(fitting[options[decision.option]])
        return options[decision.option]

    def _go_to(self, option: Option, name: str) -> Location:
        def there() -> bool:
            return option in self._visible(name)

        if not (there() or self._recovery.scroll_until(there)):
            raise StepFailed("the row that was meant is no longer in the list, so nothing was done")
        return self._context.executor.locate_in(self._visible(name)[option], self._target, self._tracker.view)


def refuse_a_blind_pick(context: Context, index: int) -> None:
    """Enter after a person's name takes the first suggestion, whoever that is."""
    screen, following = context.tracker.screen, context.steps[index + 1 : index + 2]
    people = [one.value for one in context.state.placeholders.values() if kind_of(one.token) == "PERSON"]
    name = next((field.text for field in screen.fields if field.focused and field.text in people), None)
    if not (name and following and following[0].action == "type"):
        return
    rows = dict.fromkeys(row_of(element, screen) for element in screen.elements if element.role != "field")
    offered = [row for row in rows if row and name.casefold() in title_of(row).casefold()]
    if offered and not _is_named(offered[0], name) and (len(offered) > 1 or not _bears(offered[0], name)):
        raise StepFailed("Enter would take the first of the suggestions, so nothing was done. Tap the person's row")


def _cells(row: Element) -> list[str]:
    previews = previews_of(row)
    return [text for text in texts_of(row) if text not in previews or not any(map(str.isalpha, text))]


def _bears(row: Element, name: str) -> bool:
    """In its title, or as one of its cells."""
    wanted = phrase(name)
    cells = [text for text in _cells(row) if wanted.digits or phrase(text).key == wanted.key]
    return any(phrase(text).contains(wanted) for text in (title_of(row), *cells))


def _is_named(row: Element, name: str) -> bool:
    return any(phrase(name).key in (phrase(text).key, phrase(text).clauses[0]) for text in _cells(row))
