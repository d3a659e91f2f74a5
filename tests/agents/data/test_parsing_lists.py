"""Whole lists. Today is Wednesday, 18 March 2026."""

import datetime

import pytest
from ecoagent.agents.data.parsing import Parser
from ecoagent.agents.findings import Row

TODAY = datetime.date(2026, 3, 18)


def read(field, *lines, locale="en-US"):
    """A line is a row's cells between bars, or after "#" the heading of the rows below."""
    rows, heading = [], ""
    for line in lines:
        if line.startswith("# "):
            heading = line[2:]
        else:
            rows.append(Row(cells=line.split("|"), heading=heading))
    return [getattr(row, field) for row in Parser(locale, TODAY).rows(rows)]


def days(*lines, **options):
    return " ".join(date[2:] if date else "-" for date in read("date", *lines, **options))


def test_a_title_gives_no_value_where_the_list_has_a_column():
    rows = "Paid $5 fee|Mar 3|-$7.00", "Room 12|Mar 2|-$80.00", "Party on Feb 1|Pending|Void", "May Chen|Mar 1|+$3.00"
    assert read("amount", *rows) == read("number", *rows) == [-7, -80, None, 3]
    assert days(*rows) == "26-03-03 26-03-02 - 26-03-01"


def test_without_a_column_the_words_count():
    assert read("amount", "Lunch $12", "Taxi $8.50", "Walk") == [12, 8.5, None]
    assert read("number", "Room 12", "Room 7") == [12, 7]
    assert read("amount", "Tea · Mar 3 · $4", "Bus · Mar 2 · $2") == [4, 2]
    assert read("title", "Tea\nMar 3\n$4", "Bus\nMar 2\n$2") == ["Tea", "Bus"]


@pytest.mark.parametrize(
    ("rows", "titles"),
    [
        (["JD|John Doe|Hi", "A|Ann|Hello", "张|张伟|好"], ["John Doe", "Ann", "张伟"]),
        (["1|Dune|4.5", "2|1984|4.2", "3|Emma|4.0", "4|Friday|3.9"], ["Dune", "1984", "Emma", "Friday"]),
        (["2|Ann|9:10 AM", "Bob|8:00 AM", "Cy|Mon"], ["Ann", "Bob", "Cy"]),
        (["09:00|Standup", "10:30|Review"], ["Standup", "Review"]),
        (["09:00|Standup", "All day|Holiday", "10:30|Review"], ["Standup", "Holiday", "Review"]),
        (["7:30|PM", "6:00|AM|Mon, Tue"], ["7:30 PM", "6:00 AM"]),
        (["NEW|Tea|$4", "Bus|$2", "NEW|Jam|$3", "Pen|$1"], ["Tea", "Bus", "Jam", "Pen"]),
        (["3 km|Park", "12 km|Lake"], ["Park", "Lake"]),
        (["555-010-0199|Mobile", "Ann|Home"], ["555-010-0199", "Ann"]),
    ],
)
def test_titles(rows, titles):
    assert read("title", *rows) == titles


def test_values_split_over_cells():
    rows = "Tea|¥|12.50", "Bus|-|2.00", "Jam|-|¥|3", "Pen|2|¥|4|.50", "Ink|5,00|€"
    assert read("amount", *rows) == [12.5, -2, -3, 4.5, 5]
    assert read("time", "7:30|PM", "下午|6:05") == ["19:30", "18:05"]
    assert read("number", "Oslo|-|3|°", "Rome|23|°") == [-3, 23]
    assert read("amount", "Oslo|-|3|°", "Rome|23|°") == [None, None]
    assert read("minutes", "Run|45|min", "Swim|1|h|5|min") == [45, 65]
    assert days("Mar|12|Gig", "Apr|2|Play") == "26-03-12 26-04-02"


def test_the_amount_is_told_from_other_figures():
    assert read("amount", "Tea|4.85|2|$3", "Jam|4.10|1|$12") == [3, 12]
    assert read("amount", "Tea|$96.00|-$4.00", "Pay|$100.00|+$50.00", "Card|$50.00") == [-4, 50, None]
    assert read("amount", "Tea|$4|Balance $96", "Bus|$2|Balance $94", "Void|Failed|Balance $94") == [4, 2, None]
    assert read("amount", "Tea|4.50", "Rent|800", "Pay|+900.00") == [4.5, 800, 900]
    assert read("amount", "Ann|9,500", "Bob|870") == [None, None]


def test_the_number_is_no_rank_and_no_badge():
    assert read("number", "1|Ann|9,500 steps", "2|Bob|870 steps", "3|Cy|1 step") == [9500, 870, 1]
    assert read("number", "2|Inbox|40 MB", "Sent|12 MB", "Spam|3 MB") == [40, 12, 3]
    assert read("number", "Mon|12", "Tue|19") == [12, 19]


def test_a_column_shares_its_decimal_sign():
    assert read("number", "A1|1.250 kg", "B1|0,5 kg") == [1250, 0.5]
    assert read("number", "A1|1.250 kg", "B1|0.5 kg", locale="de-DE") == [1.25, 0.5]
    assert read("number", "Ann|1,234", "Bob|987", locale="de-DE") == [1234, 987]


def test_a_column_shares_its_order_of_day_and_month():
    assert days("Tea|03/02/2026", "Bus|25/01/2026") == "26-02-03 26-01-25"
    assert days("Tea|03/02/2026", "Bus|01/25/2026", locale="en-GB") == "26-03-02 26-01-25"
    assert days("Tea|03/02/2026", "Bus|02/02/2026", locale="") == "- 26-02-02"
    assert days("# February 2026", "Tea|03/02", locale="") == "26-02-03"
    assert days("午饭|03/02", locale="de-DE") == "26-03-02"


def test_scores_are_no_dates():
    assert days("Dune|9/10", "Emma|7/10", "Heat|8/10") == "- - -"
    assert read("number", "Maths|3/12", "Art|0/8") == [3, 0]


def test_headings():
    assert days("# Today", "Tea|9:00 AM", "# Yesterday · $12.00", "Plan for May 5") == "26-03-18 26-03-17"
    assert days("# March 2025", "12|Tea", "3|Bus", "# 2024年2月 支出 ¥30", "29|Jam") == "25-03-12 25-03-03 24-02-29"
    assert days("# 3月", "茶|5日", "# 12月", "车|30日 周二") == "26-03-05 25-12-30"
    assert days("# 2023", "Tea|Mar 5", "# Last month", "Bus|Feb 2") == "23-03-05 26-02-02"
    assert days("# March 2026", "Tea|9:00 AM", "# Mar 1 – 7", "Bus|8:00 AM", "# Earlier", "Jam") == "- - -"
    assert days("# Today, Mar 18", "Tea", "# Monday - $40.00", "Bus") == "26-03-18 26-03-16"


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        ("Mar 1;Nov 20;Jul 4;May 1", "26-03-01 25-11-20 25-07-04 25-05-01"),
        ("Apr 2;Jul 4;Nov 20;Jan 5", "26-04-02 26-07-04 26-11-20 27-01-05"),
        ("Jun 1;Sep 9;Dec 24;Mar 17", "25-06-01 25-09-09 25-12-24 26-03-17"),
        ("Mar 20;Mar 10;Feb 1", "26-03-20 26-03-10 26-02-01"),
        ("Jan 5;Dec 30, 2023;Nov 2", "24-01-05 23-12-30 23-11-02"),
        ("Jan 5;May 2;Feb 1;Dec 1;Apr 4;Mar 1", "26-01-05 26-05-02 26-02-01 25-12-01 26-04-04 26-03-01"),
        ("Jul 2;Today;Mar 3;Feb 1", "25-07-02 26-03-18 26-03-03 26-02-01"),
        ("Yesterday;Fri;Thu", "26-03-17 26-03-13 26-03-12"),
        ("Tomorrow;Sat;Mon;Tue;Thu", "26-03-19 26-03-21 26-03-23 26-03-24 26-03-26"),
        ("Thu;Fri;Sat;Sun;Mon", "26-03-19 26-03-20 26-03-21 26-03-22 26-03-23"),
        ("Mon;Tue;Wed;Thu", "26-03-16 26-03-17 26-03-18 26-03-19"),
        ("9:10 AM;Mon;Thu;Feb 2", "26-03-18 26-03-16 26-03-12 26-02-02"),
    ],
)
def test_a_missing_year_or_week_fits_the_list(cells, dates):
    assert days(*(f"Entry|{cell}" for cell in cells.split(";"))) == dates


def test_a_history_of_several_years():
    dates = [TODAY - datetime.timedelta(9 * n) for n in range(120)]
    assert read("date", *(f"Tea|{date:%m-%d}" for date in dates)) == [date.isoformat() for date in dates]


def test_a_preview_gives_no_date_or_time():
    rows = "Ann|14:20|See you tomorrow", "Bob|Yesterday|Come at 5 PM", "Cy|Mon|Thanks"
    assert (days(*rows), read("time", *rows)) == ("26-03-18 26-03-17 26-03-16", ["14:20", None, None])
    assert read("minutes", *rows) == [None] * 3


def test_times_are_told_from_durations():
    songs = "Help|3:45", "Rain|2:30", "Girl|4:15"
    assert (read("minutes", *songs), read("time", *songs)) == ([3.75, 2.5, 4.25], [None] * 3)
    album = *songs, "Tomorrow|3:00", "Live|E|5:00"
    assert read("time", *album) == read("date", *album) == [None] * 5
    assert read("minutes", "Ann|2m 30s", "Bob|4m", locale="de-DE") == [2.5, 4]
    agenda = "# Today", "09:00|Standup", "14:30|Review"
    assert (read("minutes", *agenda), read("time", *agenda)) == ([None] * 2, ["09:00", "14:30"])
    trains = "08:00|北京南|4小时28分|12:28", "09:00|北京南|4时37分|13:37"
    assert (read("minutes", *trains), read("time", *trains)) == ([268, 277], ["08:00", "09:00"])
    assert read("minutes", "Vol|1 h 20 min", "Bus|2 h 05", locale="fr-CA") == [80, 125]
    calls = "Ann|Mar 3, 14:20|12:30", "Bob|Mar 2, 09:00|10:15"
    assert (read("minutes", *calls), read("time", *calls)) == ([12.5, 10.25], ["14:20", "09:00"])
    assert read("minutes", "Cafe|800m", "Park|1.2km") == [None, None]


def test_labelled_columns():
    assert days("Tax|Due Apr 15", "Rent|Due Apr 1", "Gas|Paid Mar 2") == "26-04-15 26-04-01 26-03-02"
    assert days("6:00 AM|Mon, Tue", "7:00 AM|Sat, Sun") == "- -"
