"""Wallet's long list, its slider and its goals."""

import pytest
from ecoagent.device.demo import DemoPhone
from ecoagent.device.demo.apps import wallet
from support.hand import Hand, bounds, centre
from support.wallet import by_id, rows


@pytest.fixture
def phone():
    return DemoPhone("demo")


@pytest.fixture
def hand(phone):
    return Hand.on(phone).open("Wallet")


def test_the_list_shows_every_transaction_once_and_two_look_alike(phone, hand):
    shown, held = [row for row, _ in rows(hand)], phone.data.wallet.transactions
    assert [(row.merchant, round(row.dollars * 100)) for row in shown] == [(t.merchant, t.cents) for t in held]
    assert (len(shown), len(set(shown)), len({each.reference for each in held})) == (60, 59, 60)
    assert [row.date for row in shown[:3]] == ["Today", "Yesterday", "2 days ago"]
    assert (shown[0].month, shown[-1].month, shown[-1].date[:3]) == ("March 2027", "December 2026", "Dec")


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", {"March 2027", "-$19.72", "+$2,335.76", "2 days ago", "Mar 8"}),
        ("de", {"März 2027", "-19,72\xa0$", "+2.335,76\xa0$", "vor 2 Tagen", "8. März"}),
        ("zh", {"2027年3月", "-US$19.72", "+US$2,335.76", "2天前", "3月8日"}),
    ],
)
def test_amounts_and_dates_follow_the_language(phone, hand, language, texts):
    phone.language = language
    assert texts <= set(hand.texts())


def test_a_heading_sticks_over_a_row_that_the_edge_cuts_and_takes_its_taps(phone, hand):
    hand.drag((360, 1000), (360, 1000 - 16 - 280), hold=False)
    [view], [heading] = by_id(hand.nodes(), "transaction_list"), by_id(hand.nodes(), "month_header")[-1:]
    cut = by_id(view, "transaction")[0]
    assert bounds(heading)[1] == bounds(cut)[1] == bounds(view)[1] and heading[0].get("text") == "March 2027"
    assert bounds(cut)[3] - bounds(cut)[1] == 48 and not by_id(cut, "merchant")
    hand.call("click", *centre(cut))
    assert "Reference" not in hand.texts()


def test_a_long_list_builds_only_the_rows_in_sight(phone, monkeypatch):
    phone.reset(transactions=2000)
    hand, built, row = Hand.on(phone).open("Wallet"), [], wallet._row
    monkeypatch.setattr(wallet, "_row", lambda *arguments: built.append(1) or row(*arguments))
    phone.system.top.scrolled["transaction_list"] = 10**9
    assert by_id(hand.nodes(), "merchant")[-1].get("text") == phone.data.wallet.transactions[1999].merchant
    assert len(built) <= 10


def test_a_lazy_list_ends_in_a_spinner_until_more_has_loaded(phone, hand, still_time):
    phone.data.wallet.page_size = 5
    assert [len(by_id(hand.nodes(), name)) for name in ("transaction", "progress")] == [5, 1]
    phone.skip(1)
    assert [len(by_id(hand.nodes(), name)) for name in ("transaction", "progress")] == [8, 0]
    assert len([*rows(hand)]) == 60


def test_a_transaction_has_a_page_and_is_deleted_only_after_a_question(phone, hand):
    first = phone.data.wallet.transactions[0]
    assert first.reference not in hand.texts()
    assert {first.reference, first.card, "March 16, 2027"} <= set(hand.tap("Today").texts())
    hand.tap("Delete", "Cancel")
    assert len(phone.data.wallet.transactions) == 60
    hand.tap("Delete", "Delete").hold("Yesterday").tap("Delete", "Delete")
    assert by_id(hand.nodes(), "date")[0].get("text") == "2 days ago"


def test_the_slider_is_a_seek_bar(phone, hand):
    left, _, right, _ = bounds(slider := hand.tap("Budget").find("budget_slider"))
    y, thumb = centre(slider)[1], left + 32 + (right - left - 64) * 1000 // 2800

    def after(*call):
        hand.call(*call)
        return hand.find("budget_slider").get("text"), hand.find("budget_value").get("text")

    assert after("click", thumb + 16, y) == ("1200.0", "$1,200")  # a touch on the thumb only takes hold of it
    assert after("swipe", right - 99, y, right - 99, y - 300, 55) == ("1200.0", "$1,200")
    assert after("click", *centre(slider)) == ("1600.0", "$1,600")
    assert after("click", left + 30, y) == ("200.0", "$200")
    assert after("swipe", left + 32, y, 719, y + 200, 55) == ("3000.0", "$3,000")
    assert phone.data.wallet.budget == 3000_00


@pytest.mark.parametrize(
    ("held", "rows_down", "order"),
    [(True, 1.2, "acbde"), (True, 1, "abcde"), (True, -1.2, "bacde"), (True, 4.5, "acdeb"), (False, 1.2, "abcde")],
)
def test_a_goal_moves_when_it_is_held_and_dragged_past_another(phone, hand, held, rows_down, order):
    goals = dict(zip("abcde", phone.data.wallet.goals, strict=True))
    x, y = centre(hand.tap("Goals").find(goals["b"].name))
    hand.drag((x, y), (x, y + rows_down * 2 * wallet.GOAL_PITCH), held)
    assert [node.get("text") for node in by_id(hand.nodes(), "goal_name")] == [goals[key].name for key in order]
