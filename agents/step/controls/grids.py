"""Date pickers that show a month's days in a grid."""

import datetime
import re
from collections import Counter
from functools import partial
from typing import NamedTuple

from ....device.screen import Box, Element, Screen
from ....device.screen.gestures import SWIPE_SHARE, swipe_path
from ....device.screen.scrollers import is_sideways
from ...data.parsing import Day
from ...findings import Judgement
from ...perception.matching.selection import stands_out
from ..context import StepFailed
from ..fingers import Fingers
from .control import Control, reads
from .notation import Notation

YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
MAX_PAGES = 36  # months that are turned one by one
FEWEST_DAYS = 15  # more than a grid shows of the month after its own
ARROWS = {
    -1: re.compile(r"(?i)prev|(chevron|arrow|month).?left|^[<‹◀〈]$"),
    1: re.compile(r"(?i)next|(chevron|arrow|month).?right|^[>›▶〉]$"),
}


class Month(NamedTuple):
    """One that a grid shows."""

    year: int | None
    number: int | None
    days: list[Element]  # from the first

    @property
    def box(self) -> Box:
        return Box.around(day.box for day in self.days)

    def until(self, date: datetime.date) -> int:
        """How many months later that is."""
        return 12 * (date.year - (self.year or date.year)) + date.month - (self.number or 0)

    def year_near(self, number: int) -> int:
        """Of the nearest month with that number, or of this year if no days of this one were seen."""
        return (self.year or 0) + (round(((self.number or 0) - number) / 12) if self.days else 0)


def grids(screen: Screen, date: datetime.date, notation: Notation) -> list[Control]:
    set_grid = partial(_set_grid, date=date, notation=notation)
    return [Control("picker", month.days, set_grid) for month in _months(screen, notation)[:1]]


def _months(screen: Screen, notation: Notation) -> list[Month]:
    """Each run of cells that count up from 1, with the month and year that they or the heading above them give."""
    numbered = [
        (day, element) for element in screen.elements if not element.children and (day := _day_of(element, notation))
    ]
    months = []
    for first in (element for day, element in numbered if day == 1):
        days = [first]
        while following := [e for day, e in numbered if day == len(days) + 1 and _follows(e, days)]:
            days.append(min(following, key=lambda e: (e.box.top // e.box.height, abs(e.box.height - first.box.height))))
        if len(days) >= FEWEST_DAYS and len({day.box.centre.x // (screen.width / 14) for day in days}) in range(6, 10):
            months.append(_named(days, screen, notation))
    return sorted(months, key=lambda month: month.box.top)


def _day_of(element: Element, notation: Notation) -> int | None:
    if re.fullmatch(r"\d{1,2}", element.label):
        return int(element.label)
    parts = notation.day(element.label) if len(element.label) < 60 and re.search(r"\d", element.label) else Day()
    return parts.day if parts.month else None


def _follows(cell: Element, days: list[Element]) -> bool:
    """Beside the last day, or at the start of the next line."""
    last = days[-1].box
    return cell.box.is_level_with(last) or 0 < cell.box.centre.y - last.centre.y < 8 * last.height


def _named(days: list[Element], screen: Screen, notation: Notation) -> Month:
    top = min(day.box.top for day in days)
    above = [e for e in screen.elements if e.label and e.box.top < top and e not in days and len(e.label) < 40]
    near = sorted((e for e in above if top - e.box.bottom < screen.height / 5), key=lambda e: -e.box.bottom)
    named = {e: day for e in near if (day := notation.day(e.label)).month and not day.day}
    # A smaller line may give the month of another calendar, such as the lunar one.
    titles = [named[e] for e in sorted(named, key=lambda e: (not named[e].year, -e.box.height // 16))]
    own = Counter(
        notation.day(day.description or day.text)._replace(day=None, weekday=None) for day in days
    ).most_common(1)[0][0]
    years = [one.year for one in (own, *titles) if one.year]
    years += [int(found[0]) for e in reversed(above) if (found := YEAR.search(e.label))]
    return Month(years[0] if years else None, own.month or (titles[0].month if titles else None), days)


def _set_grid(fingers: Fingers, date: datetime.date, notation: Notation) -> Judgement:
    today = fingers.context.request.today
    last = Month(today.year, today.month, [])

    def nearest() -> Month:
        """Calendars leave out the present year. A month without one lies next to the last that was seen."""
        nonlocal last
        if not (months := _months(fingers.screen, notation)):
            raise StepFailed("the calendar left the screen before it had the date")
        if not all(month.number for month in months):
            raise StepFailed("the calendar does not say which month it shows")
        dated = [month._replace(year=month.year or last.year_near(month.number or 0)) for month in months]
        return (last := min(dated, key=lambda month: abs(month.until(date))))

    if abs(nearest().until(date)) > 12 and nearest().year != date.year:
        _choose_year(fingers, nearest(), date.year, notation)
    sense, stalls, detours = 1, 0, 0
    for _ in range(MAX_PAGES):
        month = nearest()
        if (gap := month.until(date)) == 0 and len(month.days) >= date.day:
            break
        _turn_page(fingers, month, sense * (1 if gap >= 0 else -1), stalls > 0, notation)
        left = abs(nearest().until(date))
        sense = -sense if left > abs(gap) else sense
        stalls += left == abs(gap) and nearest().box == month.box
        detours += left > abs(gap)
        if stalls > 1 or detours > 2:
            break
    month = nearest()
    day = month.days[date.day - 1] if not month.until(date) and len(month.days) >= date.day else None
    if not (day and day.enabled):
        raise StepFailed(f"the calendar does not offer that date, or it is more than {MAX_PAGES} months away")
    if not _is_marked(day):
        fingers.tap(day)
    return _read_grid(fingers, date, notation)


def _turn_page(fingers: Fingers, month: Month, way: int, by_arrow: bool, notation: Notation) -> None:
    """By an arrow that says what it is, or else by a swipe. Two like icons are taken for arrows only if that fails."""
    screen, grid = fingers.screen, month.box
    band = [e for e in screen.elements if grid.top - screen.height / 6 < e.box.centre.y < grid.top + grid.height / 12]
    band = [e for e in band if e.box.width < screen.width / 4 and e not in month.days]
    named = {to: [e for e in band if any(map(words.search, (e.resource_id, e.label)))] for to, words in ARROWS.items()}
    icons = [e for e in band if e.clickable and e.box.top > screen.height / 8 and not any(p.text for p in e.subtree())]
    scroller = month.days[0].scroller
    if named[way] and (named[-way] or screen.dialog):
        fingers.tap(max(named[way], key=lambda arrow: arrow.box.top))
    elif by_arrow and len(icons) == 2 and abs(icons[0].box.area - icons[1].box.area) < icons[0].box.area / 10:
        fingers.tap(max(icons, key=lambda icon: way * icon.box.left))
    elif scroller and not is_sideways(scroller) and (by_arrow or len(_months(screen, notation)) > 1):
        fingers.recovery.scroll(scroller, "down" if way > 0 else "up", SWIPE_SHARE / 2)
    else:
        start, end = swipe_path(grid, "left" if way > 0 else "right")
        fingers.swipe(screen.element_at(start) or month.days[0], start, end)


def _choose_year(fingers: Fingers, month: Month, year: int, notation: Notation) -> None:
    """Where the year in the heading opens a list of years."""

    def years() -> dict[int, Element]:
        return {int(e.text): e for e in fingers.screen.elements if YEAR.fullmatch(e.text)}

    above = [e for e in fingers.screen.elements if e.box.bottom <= month.box.top and YEAR.search(e.label)]
    openers = [e for e in above if (e.clickable or (e.parent and e.parent.clickable)) and not notation.day(e.label).day]
    if not openers:
        return None
    fingers.tap(min(openers, key=lambda opener: len(opener.label)))
    for _ in range(MAX_PAGES):
        listed = {number: element for number, element in years().items() if element.scroller}
        if year in listed:
            return fingers.tap(listed[year])
        if len(listed) < 3:
            return None
        first, last = min(listed), max(listed)
        is_rising = listed[first].box.top <= listed[last].box.top
        if not fingers.recovery.scroll(listed[first].scroller, "down" if (year > last) == is_rising else "up"):
            raise StepFailed("the calendar does not offer that year")
    return None


def _is_marked(day: Element) -> bool:
    own = [one for one in (day, *day.ancestors()) if one.box.width < 4 * max(day.box.width, day.box.height)][:3]
    return any(one.selected or one.checked for one in own)


def _read_grid(fingers: Fingers, date: datetime.date, notation: Notation) -> Judgement:
    """By the marked day, or by a heading with the date. Some calendars close at the tap, and the page then has it."""
    screen = fingers.screen
    month = next((one for one in _months(screen, notation) if not one.until(date)), None)
    days = month.days if month and len(month.days) >= date.day else []
    if days and _is_marked(days[date.day - 1]):
        return reads("calendar", date.isoformat())
    if any(map(_is_marked, days)):
        raise StepFailed("the calendar did not take that date")
    texts = (e.label for e in screen.elements if e not in days and len(e.label) < 60 and not set(e.subtree()) & {*days})
    wanted = [(year, date.month, date.day) for year in (date.year, None)]
    if shown := next((text for text in texts if notation.day(text)[:3] in wanted), None):
        return reads("calendar", shown)
    if days and stands_out(days[date.day - 1], fingers.context.tracker.view):
        return reads("calendar", date.isoformat())
    return Judgement(verdict="unsure", evidence="the day was tapped, but the calendar does not say which is chosen")
