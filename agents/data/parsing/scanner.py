"""Finds the dates, times, durations and figures in a text. Each rule sees only what the earlier ones have left."""

import datetime
from collections.abc import Callable
from functools import lru_cache

import regex
from regex import Match

from .dates import is_possible
from .values import Day, Figure, Phrase, Span
from .vocabulary import EAST_ASIAN, EDGE, LETTER, MINUTES, Vocabulary, normalized

MAX_LENGTH = 400  # characters of a text that are read
SAME_DAY = 6 * 60  # minutes; the hour is not known, so "9 hours ago" may be yesterday
START = rf"(?<![\d\p{{Sc}}]|\d[.,:/]|{LETTER})"
END = r"(?!\d|[.,:/]\d| ?[%°\p{Sc}])"
YEAR = r"(?P<year>(?:19|20)\d\d)"
DIGITS = r"\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<!\w)\.\d+"
COUNT = r"\d{1,6}(?:[.,]\d{1,2})?"
DIGIT, WORD = regex.compile(r"\d"), regex.compile(r"\p{L}")

Rule = Callable[[Match[str]], Span | None]


def clipped(text: str) -> str:
    """The start of a long text, without a figure that the cut may have gone through."""
    return text if len(text) <= MAX_LENGTH else text[:MAX_LENGTH].rstrip("0123456789.,:/-' ")


@lru_cache(maxsize=16)
def scanner_for(tags: tuple[str, ...], today: datetime.date) -> "Scanner":
    return Scanner(Vocabulary(tags), today)


class Scanner:
    def __init__(self, words: Vocabulary, today: datetime.date) -> None:
        self.words, self._today = words, today
        month, weekday = f"(?P<month>{words.months.pattern})", f"(?P<weekday>{words.weekdays.pattern})"
        period, filler = f"(?P<period>{words.periods.pattern})", words.fillers.pattern
        year_mark, day_mark, hour_mark = (marks.pattern for marks in words.marks.values())
        gap = rf"[ ,./-]{{0,3}}(?:{filler} ?){{0,2}}"
        day = rf"(?P<day>[0-3]?\d){END}(?:{day_mark}|{filler})?"
        year = rf"(?:{gap}{YEAR}{END}(?: ?{year_mark})?)"
        unit = f"(?P<unit>{words.units.pattern})"
        lengths = rf"(?:(?P<count>{COUNT}) ?{unit}[ ,]{{0,2}}){{1,4}}(?<![ ,])"
        clock = r"(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d)(?::[0-5]\d)?)?"
        signs = "|".join(map(regex.escape, sorted(words.currencies, key=lambda sign: (-len(sign), sign))))
        currency = rf"{EDGE}(?:{signs}|\p{{Sc}}){EDGE}"
        figure = (
            rf"(?P<open>^\()?(?:(?<!\d|{LETTER})(?P<sign>[+-])|^(?P<sign>[+-]) )?"
            rf"(?:(?!{EAST_ASIAN})(?P<prefix>{currency})\.? ?(?:(?P<sign>[+-]) ?)?|{START})"
            rf"(?P<digits>(?>{DIGITS}))(?!:\d|-{LETTER})(?:(?P<scale> ?{words.scales.pattern}))?"
            rf"(?(prefix)|(?:(?:,-)? ?(?P<suffix>{currency}))?)(?:(?<=[.,]\d\d)(?P<sign>-)$)?(?(open)\)$)"
        )
        three = r"(?P<a>\d{1,4})(?P<by>[./-]) ?(?P<b>\d\d?)(?P=by) ?(?P<c>\d{4}|\d\d?)(?![\d:]|[./-]\d)"
        two = (
            rf"(?<!\d-)(?P<a>\d\d?)(?:(?P<by>[/-])(?P<b>\d\d?){END}(?!-\d|{LETTER})"
            r"|(?P<by>\.) ?(?P<b>\d\d?)\.(?!\d)|(?P<by>\.)(?P<b>\d\d)(?=,? \0))"  # "5.3.", or "05.03" before a time
        )
        colons = r"(?P<hour>\d{1,3})(?P<by>:|h| h )(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?![\d:])"
        hour, minute = r"(?P<hour>\d\d?)", r"(?P<minute>[0-5]?\d)"
        rules: list[tuple[str, Rule]] = [
            (rf"(?P<way>{words.before.pattern}) ?{lengths}", self._ago),  # vor 3 Tagen
            (rf"{START}{lengths} ?(?P<way>{words.after.pattern})", self._ago),  # 3 days ago
            (rf"{START}{three}", _three),  # 5/3/26
            (rf"{START}{YEAR} ?{year_mark}?{gap}{month}(?:{gap}{day})?", self._named),  # 2026年3月5日
            (rf"^(?P<day>\d\d?)(?P<by>[ -]){month}(?P=by)'?(?P<year>\d\d)$", self._named),  # 05-Mar-26
            (rf"{START}{day}{gap}(?!\d){month}(?! ?\d\d?{END}(?! ?{period}| ?{hour_mark}|h)){year}?", self._named),
            (rf"{month}{gap}{day}{year}?", self._named),  # March 5, 2026
            (rf"{START}(?:{YEAR}[/-](?P<number>\d\d?)|(?P<number>\d\d?)/{YEAR}){END}(?!-\d)", self._named),  # 2026-03
            (rf"{START}{YEAR}{year_mark}", self._named),  # 2026年
            (rf"{START}(?P<day>[0-3]?\d){day_mark}", self._named),  # 5日
            (rf"{START}{clock} ?[-~] ?(?P<until>\d\d?)(?:[:.]\d\d)? ?{period}", self._time),  # 9-11 PM
            (rf"{START}{clock} ?{period}(?<!{EAST_ASIAN})", self._time),  # 6:05 PM
            (
                rf"(?:{period} ?|{START}){hour}{hour_mark} ?{minute}{END}{unit}?",
                self._time,
            ),  # 6時5分
            (rf"{period} ?{hour}(?:[:.]{minute}(?::[0-5]\d)?|{hour_mark}(?!\p{{L}})){END}", self._time),  # 下午6:05
            (rf"{START}{clock} (?:{hour_mark}|(?<=:\d\d ){period})", self._time),  # 18.05 Uhr
            (rf"(?:{START}|(?<=\0T)){colons}(?!(?<=h ?\d\d) ?{words.units.pattern})", _clock),  # 3:45, 14h30
            (rf"{START}{two}", _two),  # 03-12
            (rf"{month}{year}?", self._named),  # March 2026
            (rf"{START}{lengths}(?!/)", self._duration),  # 1 h 20 min
            (r"\d+⁄\d+|(?<![\d.,])(?:\+?\(?\d+\)?(?:[ -]\d+){1,6}|\d{11,})(?![.,]?\d)", _code),
            (figure, self._figure),
        ]
        word_rules: list[tuple[str, Rule]] = [
            (words.relative.pattern, self._relative),
            (rf"(?!(?<=\w){EAST_ASIAN}(?!\w)){weekday}", self._named),  # not the 日 of 毎日
            (month, self._named),
        ]
        self._figure_rules = [(regex.compile(pattern), rule) for pattern, rule in rules]
        self._word_rules = [(regex.compile(pattern), rule) for pattern, rule in word_rules]
        self._filler = regex.compile(filler)
        self.phrases = lru_cache(maxsize=4096)(self._phrases)

    def _phrases(self, text: str) -> list[Phrase]:
        parts = regex.split(r"[·•∙|\n]", normalized(clipped(text)))
        return [self._phrase(" ".join(part.split())) for part in parts if part.strip()]

    def _phrase(self, text: str) -> Phrase:
        spans, rest = [], text
        for rules, needed in ((self._figure_rules, DIGIT), (self._word_rules, WORD)):
            for pattern, rule in rules:
                if not needed.search(rest):
                    break
                for found in pattern.finditer(rest):
                    if span := rule(found):
                        span.start, span.end = found.span()
                        rest = rest[: span.start] + "\0" * len(found[0]) + rest[span.end :]
                        spans.append(span)
        spans.sort(key=lambda span: span.start)
        if any(span.dated or span.time for span in spans):
            rest = self._filler.sub("", rest)
        return Phrase(text, _joined(spans, text), "".join(filter(str.isalpha, rest)).lower())

    def _named(self, found: Match[str]) -> Span | None:
        parts = found.groupdict()
        year, number, day = (int(parts[name]) if parts.get(name) else None for name in ("year", "number", "day"))
        year = year + 2000 if year is not None and year < 100 else year
        month = self.words.months.get(parts.get("month")) or number
        date = Day(year, month, day, self.words.weekdays.get(parts.get("weekday")))
        if not is_possible(date):
            return Span(day=Day()) if parts.get("month") and day else None
        return Span(day=date, weak=not day and not year and (bool(month) or len(found[0].rstrip(".")) <= 3))

    def _relative(self, found: Match[str]) -> Span:
        unit, count = self.words.relative.get(found[0]) or ("", 0)
        if unit == "month":
            year, month = divmod(self._today.year * 12 + self._today.month - 1 + count, 12)
            return Span(day=Day(year, month + 1), weak=True)
        day = Day(self._today.year + count) if unit == "year" else self._shifted(unit, count)
        return Span(day=day, weak=unit != "day")

    def _ago(self, found: Match[str]) -> Span:
        way = self.words.before.get(found["way"]) or self.words.after.get(found["way"]) or 0
        count, unit = found.captures("count")[0], self.words.units.get(found.captures("unit")[0])
        return Span(day=self._shifted(unit or "", way * float(count.replace(",", "."))))

    def _shifted(self, unit: str, count: float) -> Day:
        """Weeks and months ago name no single day."""
        if unit == "day" and abs(count) < 10_000:
            return Day.of(self._today + datetime.timedelta(int(count)))
        return Day.of(self._today) if unit in MINUTES and abs(count) * MINUTES[unit] <= SAME_DAY else Day()

    def _time(self, found: Match[str]) -> Span | None:
        parts = found.groupdict()
        hour, minute = int(found["hour"]), int(found["minute"] or 0)
        if hour <= 12 and (period := self.words.periods.get(parts.get("period"))):
            until = int(parts.get("until") or hour)
            hour = (_in_period(until, *period) - (until - hour) % 12) % 24
        minutes = hour * 60 + minute if parts.get("unit") and not parts.get("period") else None  # 4时37分 is both
        return Span(time=f"{hour:02}:{minute:02}" if hour < 24 else None, minutes=minutes)

    def _duration(self, found: Match[str]) -> Span | None:
        counts, names = found.captures("count"), found.captures("unit")
        sizes = [MINUTES.get(self.words.durations.get(name) or self.words.units.get(name) or "", 0) for name in names]
        if 0 in sizes or sizes != sorted(set(sizes), reverse=True):
            return None
        minutes = round(sum(float(n.replace(",", ".")) * size for n, size in zip(counts, sizes, strict=True)), 6)
        if len(names) > 1:
            return Span(minutes=minutes)
        letter = names[0].rstrip(".")
        weak = len(letter) == 1
        # "800 m" is a distance, "5M" a count, and "4.8分" a score.
        if weak and (letter.isupper() or found[0].endswith(" m") or not self.words.durations.get(letter)):
            return None
        return Span(minutes=minutes, figure=Figure(counts[0], unit=letter[0]), weak=weak and letter.isascii())

    def _figure(self, found: Match[str]) -> Span:
        currency, after = found["prefix"] or found["suffix"] or "", found.string[found.end() :].lstrip()[:1]
        unit = after if after.isalpha() or after in ("%", "°") else ""
        scale, word = 1, found["scale"] or ""
        if regex.fullmatch(r" [A-Za-z]\.?|[a-jl-z]\.?", word) and not currency:  # "12 B" and "5g" have units
            unit = word.strip()[0]
        elif word:
            scale = self.words.scales.get(word) or 1
        figure = Figure(found["digits"], found["sign"] or "", currency, bool(found["prefix"]), scale, unit)
        if found["open"] and figure.money and not figure.sign:
            figure = figure._replace(sign="-")
        return Span(
            figure=figure, weak=not currency or (currency.isascii() and currency.isalpha() and not figure.cents)
        )


def _in_period(hour: int, start: int, end: int) -> int:
    """The hour of the day that lies nearest to a period's middle."""
    middle = start + (end - start) % 24 / 2
    return min(hour % 12, hour % 12 + 12, key=lambda hour: abs((hour + 0.5 - middle + 12) % 24 - 12))


def _clock(found: Match[str]) -> Span:
    first, second, third = int(found["hour"]), int(found["minute"]), found["second"]
    minutes = first * 60 + second + int(third or 0) / 60 if third or found["by"] != ":" else first + second / 60
    return Span(
        time=f"{first:02}:{second:02}" if first < 24 else None, minutes=round(minutes, 6), separator=found["by"]
    )


def _three(found: Match[str]) -> Span | None:
    orders = {}
    for order in ("DMY", "MDY", "YMD"):
        parts = dict(zip(order, found.group("a", "b", "c"), strict=True))
        day = Day(int(parts["Y"]) + 2000 * (len(parts["Y"]) == 2), int(parts["M"]), int(parts["D"]))
        if len(parts["Y"]) in (2, 4) and is_possible(day):
            orders[order] = day
    if len(found["a"]) == 4:
        return Span(day=orders["YMD"]) if orders else None
    return Span(orders=orders, separator=found["by"]) if orders else None


def _two(found: Match[str]) -> Span | None:
    a, b = int(found["a"]), int(found["b"])
    readings = {"DMY": Day(None, b, a), "MDY": Day(None, a, b), "YMD": Day(None, a, b)}
    orders = {order: day for order, day in readings.items() if is_possible(day)}
    weak = found["by"] != "."
    figure = Figure(found["a"], unit=found["by"]) if weak and found["a"][0] != "0" else None
    return Span(orders=orders, separator=found["by"], figure=figure, weak=weak) if orders else None


def _code(found: Match[str]) -> Span | None:
    """A telephone or order number, which is no quantity."""
    grouped = regex.fullmatch(r"\+?\d{1,3}(?: \d{3})+", found[0])
    return Span() if "⁄" in found[0] or (sum(map(str.isdigit, found[0])) >= 7 and not grouped) else None


def _joined(spans: list[Span], text: str) -> list[Span]:
    """Makes one date of "Thu" and "5 March", and settles that figures beside a date are its time."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined else Span()
        between = text[last.end : span.start]
        beside = bool(joined) and len(between) <= 7 and not regex.search(r"[-~]", between)
        if beside and (both := _one_date(last, span) or _one_date(span, last)):
            both.start, both.end, both.weak = last.start, span.end, False
            joined[-1] = both
            continue
        for date, clock in ((last, span), (span, last)):
            if clock.time and ((date.dated and len(between) <= 7) or (date.time and between.strip() in ("-", "~"))):
                clock.minutes, date.weak, date.figure = None, False, None
        joined.append(span)
    return joined


def _one_date(name: Span, date: Span) -> Span | None:
    if not name.day or name.day.weekday is None or name.day.day:
        return None
    weekday = name.day.weekday
    if date.orders:
        return Span(
            orders={o: day._replace(weekday=weekday) for o, day in date.orders.items()}, separator=date.separator
        )
    if date.day and date.day.day:
        return Span(day=date.day._replace(weekday=weekday))
    if date.figure and not date.figure.money and not date.figure.unit and date.minutes is None:
        day = Day(day=int(date.figure.digits), weekday=weekday) if date.figure.digits.isdigit() else None
        return Span(day=day) if day and is_possible(day) else None
    return None
