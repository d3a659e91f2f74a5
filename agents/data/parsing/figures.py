"""The values of figures that stand in one column, and so share a decimal sign."""

import math
from collections import Counter

import regex

from .languages import cldr
from .values import Figure
from .vocabulary import own_currency

OTHER = {".": ",", ",": "."}


def values_of(column: list[Figure | None], locale: str) -> list[float | None]:
    figures = [figure for figure in column if figure]
    votes = Counter(filter(None, map(_evident_decimal, figures)))
    shared = votes.most_common(1)[0][0] if votes else ""
    thousands = not votes and any(figure.digits.isdigit() for figure in figures)  # as in 987 and 1,234
    usual = _usual_decimal(locale)

    def value(figure: Figure) -> float | None:
        decimal = _evident_decimal(figure) or shared
        if not decimal and (mark := figure.digits[-4:-3]) in OTHER:
            grouped = thousands or (figure.currency and not _is_local(figure, locale))
            decimal = OTHER[mark] if grouped else usual
        return _value(figure, decimal or ".")

    return [figure and value(figure) for figure in column]


def _evident_decimal(figure: Figure) -> str:
    """The decimal sign that a figure shows by itself. "1,234" shows none."""
    marks = regex.findall("[.,]", figure.digits)
    if not marks:
        return ""
    if marks.count(marks[-1]) > 1:
        return OTHER[marks[-1]]
    return "" if regex.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", figure.digits) and figure.scale == 1 else marks[-1]


def _usual_decimal(tag: str) -> str:
    return locale.number_symbols["latn"]["decimal"] if (locale := cldr(tag)) else "."


def _is_local(figure: Figure, tag: str) -> bool:
    """Whether an amount is written as the locale writes its own money."""
    locale = cldr(tag)
    if not locale or figure.currency not in own_currency(tag):
        return False
    return figure.prefixed == ("¤" in locale.currency_formats["standard"].prefix[0])


def _value(figure: Figure, decimal: str) -> float | None:
    from price_parser.parser import parse_number

    group = rf"[^\d{decimal}]"
    if not regex.fullmatch(rf"(?:\d*|\d{{1,3}}(?:{group}\d\d\d?)*{group}\d{{3}})(?:\{decimal}\d+)?", figure.digits):
        return None  # a version or an address
    number = parse_number(figure.digits.replace("'", ""), decimal)
    if number is None:
        return None
    value = float((-number if figure.sign == "-" else number) * figure.scale)
    return value if math.isfinite(value) else None
