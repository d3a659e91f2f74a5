"""Single texts. Today is Wednesday, 18 March 2026."""

import datetime
import subprocess
import sys

import pytest
from ecoagent.agents.data.parsing import Parser
from ecoagent.agents.findings import Row
from hypothesis import given, settings
from hypothesis import strategies as st

TODAY = datetime.date(2026, 3, 18)


def check(method, cases):
    read = {locale: {text: method(Parser(locale, TODAY), text) for text in texts} for locale, texts in cases.items()}
    assert {(locale, text, value) for locale in read for text, value in read[locale].items()} == {
        (locale, text, value) for locale in cases for text, value in cases[locale].items()
    }


# fmt: off
def test_numbers():
    check(Parser.number, {
        "en-US": {"23°": 23, "1.2k": 1200, "3万": 30_000, "−4": -4, "85%": 85, "2.5M views": 2_500_000, "800 m": 800,
                  "12 B": 12, "1,234": 1234, "1.234": 1.234, "Mar 5, 14:20, 7 guests": 7, "45 min": 45, ".5": 0.5,
                  "22/15°": 22, "COVID-19": 19, "٣٤": 34, "-3℃": -3, "4.8分": 4.8, "10-200": 10, "(2)": 2, "5 km": 5,
                  "14:20": None, "2026-03-05": None, "1.2.3": None, "192.168.0.1": None, "555-010-0199": None,
                  "B12": None, "1½": None, "3 days ago": None, "7-Eleven": None, "": None},
        "de-DE": {"1.234": 1234, "1,234": 1.234, "2,5 Mio.": 2_500_000, "3.5": 3.5, "1,234步": 1234},
        "fr-FR": {"12\u202f345,6": 12345.6},
    })


def test_amounts():
    check(Parser.amount, {
        "": {"-¥1,234.50": -1234.5, "1.234,50 €": 1234.5, "(12.00)": -12, "+20.00": 20, "₹1,23,456": 123456,
             "35元": 35, "¥-8": -8, "- $5": -5, "Tea - $4.50": 4.5, "Tea ($4.50)": 4.5, "2 for $7": 7, "12": 12,
             "CHF 1'234.50": 1234.5, "$1.2k": 1200, "1.5万元": 15_000, "Rp 15.000": 15_000, "12,50-": -12.5,
             "−4,00 zł": -4, "5,000원": 5000, "980円": 980, "R$ 9,90": 9.9, "Rs. 250": 250, "\u200e-US$3.00": -3,
             "Room 12": None, "85%": None, "23°": None, "5.25 km": None, "Free": None, "3单元2": None, "12:30": None},
        "de-DE": {"1.234 €": 1234, "1,799 €": 1.799, "$1,234": 1234, "€1,234": 1234, "12,- €": 12},
        "sv-SE": {"1 200 kr": 1200},
    })


def test_dates():
    check(Parser.date, {
        "": {"Yesterday 14:20": "2026-03-17", "昨天": "2026-03-17", "03-12 09:30": "2026-03-12", "Mon": "2026-03-16",
             "12. März": "2026-03-12", "3 days ago": "2026-03-15", "3月5日 周四": "2026-03-05", "Fri": "2026-03-20",
             "Dec 30": "2025-12-30", "前天": "2026-03-16", "5 мая": "2026-05-05", "3월 5일 (목)": "2026-03-05",
             "Gestern": "2026-03-17", "25/12/2025": "2025-12-25", "2025年01月02日": "2025-01-02", "刚刚": "2026-03-18",
             "2026-03-05T14:20:00": "2026-03-05", "Due tomorrow": "2026-03-19", "5 mins ago": "2026-03-18",
             "March 3rd, 2024 at 5 PM": "2024-03-03", "05-Mar-24": "2024-03-05", "Sat, Nov 14": "2026-11-14",
             "2天前": "2026-03-16", "in 2 days": "2026-03-20", "Feb 29": "2028-02-29", "Thu 12": "2026-03-12",
             "03/04/2026": None, "May Chen": None, "Sun Basket": None, "7-Eleven": None, "12.50": None, "May": None,
             "March 2026": None, "Feb 30": None, "2 months ago": None, "20 hours ago": None, "1/2 cup": None,
             "14:20": None, "23°": None},
        "en-US": {"03/04/2026": "2026-03-04", "3/4/26": "2026-03-04", "03.04.2026": "2026-04-03", "Hier": None},
        "en-GB": {"03/04/2026": "2026-04-03"},
        "de-DE-u-mu-celsius": {"vor 2 Tagen": "2026-03-16", "Di., 3.2.": "2026-02-03", "03-12 09:30": "2026-03-12"},
        "es-ES": {"mar, 3 feb": "2026-02-03", "3 de marzo de 2024": "2024-03-03"},
        "zh-Hans-CN": {"25/3/4": "2025-03-04", "星期天": "2026-03-15", "周一鸣": None},
        "ja-JP": {"3月5日(木)": "2026-03-05", "日本": None, "毎日": None},
    })


def test_times():
    check(Parser.time, {
        "": {"6:05 PM": "18:05", "下午6:05": "18:05", "6:05\u202fp.m.": "18:05", "12:10 AM": "00:10", "6pm": "18:00",
             "凌晨12:30": "00:30", "中午12:30": "12:30", "晚上8点": "20:00", "오후 3:07": "15:07", "14h30": "14:30",
             "Mar 5, 09:30:15": "09:30", "9:00 – 10:30 PM": "21:00", "11–1 PM": "11:00", "18.05 Uhr": "18:05",
             "2026-03-05T14:20:00": "14:20", "昨天 下午 6:05": "18:05", "25:10": None, "18.05": None, "3:1": None},
        "de-DE": {"18.05 Uhr": "18:05", "9 Uhr": "09:00"},
        "ja-JP": {"午後6時5分": "18:05"},
    })


def test_durations():
    check(Parser.minutes, {
        "": {"1 h 20 min": 80, "1小时20分": 80, "3:45": 3.75, "1:02:30": 62.5, "1.5 hours": 90, "90s": 1.5, "1h30": 90,
             "2 Std. 5 Min.": 125, "1h20m": 80, "45分钟": 45, "3分30秒": 3.5, "1 day, 2 hrs": 1560, "0:00": 0,
             "800 m": None, "5 min ago": None, "6:05 PM": None, "iPhone 6s": None, "95分": None, "3D": None,
             "Mar 5 14:20": None, "12": None},
    })
# fmt: on


@pytest.mark.parametrize("locale", ["xx-YY", "und", "../..", "iw-IL", "sr-Latn-RS", "en_US", "ar-EG", "tr-TR"])
def test_any_locale_reads_english(locale):
    assert Parser(locale, TODAY).date("Yesterday") == "2026-03-17"


def test_a_long_text_is_read_only_at_its_start_and_no_figure_is_cut():
    parser = Parser("en-US", TODAY)
    assert parser.amount("$5 for " + "1," * 10_000) == 5
    assert parser.amount("x" * 395 + " $123456") is None
    assert parser.number("9" * 20_000) is None


PIECES = [
    "1",
    "12",
    "0",
    "31",
    "2026",
    "999999",
    *":.,-/+( )¥%·",
    "May",
    "Mon",
    "PM",
    "h",
    "min",
    "ago",
    "月",
    "日",
    "²",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.lists(TEXTS, max_size=4), TEXTS), max_size=5))
def test_any_list_comes_back_whole(rows):
    parsed = Parser("en-US", TODAY).rows([Row(cells=cells, heading=heading) for cells, heading in rows])
    assert [(row.cells, row.heading) for row in parsed] == rows


def test_the_libraries_are_imported_only_when_needed():
    code = "import sys, ecoagent.agents.data.parsing; print({'babel', 'dateparser', 'price_parser'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
