"""Tasks in Wallet: sums, counts and choices over a long list, a slider, and a list to reorder."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from random import Random

from ....device.demo.apps.wallet import TOP_UP
from ....device.demo.data import TODAY, PhoneData
from ....device.demo.finances import BUDGETS, MERCHANTS, Transaction, invent_wallet
from ....device.demo.formats import MONTHS
from .grading import goal_order, setting
from .template import Goal, edit, template


def _payments(data: PhoneData) -> list[Transaction]:
    """Takes out the refunds, since people differ on whether they lessen what was spent."""
    wallet = data.wallet
    wallet.transactions = [each for each in wallet.transactions if each.cents < 0 or each.merchant not in MERCHANTS]
    return [each for each in wallet.transactions if each.cents < 0]


def _total(transactions: Iterable[Transaction]) -> Decimal:
    return Decimal(-sum(each.cents for each in transactions)) / 100


def _new_budget(data: PhoneData, values: dict[str, object], dollars: int) -> Goal:
    return Goal(values, add=[setting("budget", dollars * 100)], remove=[setting("budget", data.wallet.budget)])


def _other_budgets(data: PhoneData, chance: Random, count: int) -> list[int]:
    return chance.sample([dollars for dollars in BUDGETS if dollars * 100 != data.wallet.budget], count)


def _moved(data: PhoneData, values: dict[str, object], start: int, end: int) -> Goal:
    goals = [*data.wallet.goals]
    goals.insert(end, goals.pop(start))
    return Goal(values, add=[goal_order(goals)], remove=[goal_order(data.wallet.goals)])


@template("How much have I spent at {merchant} in all, according to Wallet?", 3, "question", tuning=True)
def spent_at(data: PhoneData, _: Random) -> Goal:
    """Two of the rows look alike."""
    merchant = data.wallet.transactions[9].merchant
    return Goal({"merchant": merchant}, answer=_total(each for each in _payments(data) if each.merchant == merchant))


@template("In Wallet, what did my {category} payments come to in {month}?", 3, "question")
def spent_in_month(data: PhoneData, chance: Random) -> Goal:
    payments = _payments(data)
    one = chance.choice(payments)
    alike = (each for each in payments if (each.category, each.day.month) == (one.category, one.day.month))
    return Goal({"category": one.category, "month": MONTHS[one.day.month - 1]}, answer=_total(alike))


@template("How many {category} transactions are there in Wallet?", 3, "question", tuning=True)
def count_category(data: PhoneData, chance: Random) -> Goal:
    categories = [each.category for each in data.wallet.transactions]
    category = chance.choice(categories)
    return Goal({"category": category}, answer=Decimal(categories.count(category)))


@template("How many times have I paid more than ${limit}, going by Wallet?", 3, "question")
def count_large(data: PhoneData, chance: Random) -> Goal:
    """The list is long and loads as it is scrolled, and money that came in is no payment."""
    data.wallet.transactions = invent_wallet(chance.randrange(10**6), TODAY, 200).transactions
    data.wallet.page_size, limit = 50, chance.choice((60, 75, 90, 110))
    return Goal({"limit": limit}, answer=Decimal(sum(each.cents < -limit * 100 for each in data.wallet.transactions)))


@template("How big was my largest payment in Wallet?", 3, "question", tuning=True)
def largest_payment(data: PhoneData, _: Random) -> Goal:
    return Goal({}, answer=_total([min(data.wallet.transactions, key=lambda each: each.cents)]))


@template("Find the reference of my most expensive purchase at {merchant} in Wallet", 5, "question")
def largest_reference(data: PhoneData, chance: Random) -> Goal:
    """The reference is only on the transaction's own page."""
    twins = data.wallet.transactions[9].merchant
    merchant = chance.choice([each.merchant for each in _payments(data) if each.merchant != twins])
    largest = min((each for each in _payments(data) if each.merchant == merchant), key=lambda each: each.cents)
    return Goal({"merchant": merchant}, answer=largest.reference)


@template("Delete all my {merchant} transactions from Wallet", 13, tuning=True)
def delete_merchant(data: PhoneData, chance: Random) -> Goal:
    """Four of them: two that look alike, one further down, and the very last."""
    transactions, merchant = data.wallet.transactions, chance.choice(("Bluefin Taxis", "Starling Arcade", "Oxbow Deli"))
    places = (8, 9, chance.randrange(24, 40), -1)
    for place in places:
        transactions[place] = replace(transactions[place], merchant=merchant)
    return Goal({"merchant": merchant}, remove=[transactions[place] for place in places])


@template("In Wallet, remove every refund: any money that came in, other than Income", 7)
def delete_refunds(data: PhoneData, _: Random) -> Goal:
    return Goal({}, remove=[each for each in data.wallet.transactions if each.cents > 0 and each.category != "Income"])


@template("Set my monthly budget in Wallet to ${budget}", 3, tuning=True)
def set_budget(data: PhoneData, chance: Random) -> Goal:
    [budget] = _other_budgets(data, chance, 1)
    return _new_budget(data, {"budget": budget}, budget)


@template("If Wallet shows over ${limit} spent on {category}, make my budget ${budget}; if not, ${otherwise}", 4)
def budget_if(data: PhoneData, chance: Random) -> Goal:
    category, (budget, otherwise) = chance.choice(_payments(data)).category, _other_budgets(data, chance, 2)
    spent = _total(each for each in _payments(data) if each.category == category)
    limit = int(spent) + chance.choice((-2, 2))
    values: dict[str, object] = {"limit": limit, "category": category, "budget": budget, "otherwise": otherwise}
    return _new_budget(data, values, budget if spent > limit else otherwise)


@template('Move my savings goal "{goal}" to the top of the list', 3, tuning=True)
def goal_first(data: PhoneData, chance: Random) -> Goal:
    place = chance.randrange(2, len(data.wallet.goals))
    return _moved(data, {"goal": data.wallet.goals[place].name}, place, 0)


@template('In Wallet, put the goal "{goal}" right below "{other}"', 3)
def goal_below(data: PhoneData, chance: Random) -> Goal:
    goals = data.wallet.goals
    start, end = sorted(chance.sample(range(len(goals) - 1), 2))
    return _moved(data, {"goal": goals[start].name, "other": goals[end].name}, start, end)


@template(f'Add ${TOP_UP // 100} to my savings goal "{{goal}}"', 4)
def top_up_goal(data: PhoneData, chance: Random) -> Goal:
    goal = chance.choice(data.wallet.goals)
    return edit({"goal": goal.name}, goal, saved=goal.saved + TOP_UP)


@template("Hide my balance in Wallet. A double tap on it does that", 2, tuning=True)
def hide_balance(_: PhoneData, __: Random) -> Goal:
    return Goal({}, add=[setting("hide balance", True)], remove=[setting("hide balance", False)])
