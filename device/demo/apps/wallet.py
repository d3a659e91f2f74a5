"""Wallet: a long list of transactions, a monthly budget, and savings goals in an order of the owner's choosing."""

import math
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import accumulate, groupby

from .. import formats
from .. import widgets as w
from ..data import TODAY
from ..finances import BUDGETS, SavingsGoal, Transaction
from ..resources import Strings
from ..system import System
from ..view import Adapter, Area, Node, State

PACKAGE = "org.example.wallet"
BALANCE_CARD, MONTH_HEIGHT, ROW_HEIGHT, GOAL_PITCH = 84, 36, 64, 96
LOADING_SECONDS = 0.6
TOP_UP = 25_00
CATEGORIES = {
    "Groceries": ("shopping_basket", "#2e9460"),
    "Eating out": ("restaurant", "#d97a16"),
    "Transport": ("directions_bus", "#4a7de0"),
    "Shopping": ("local_mall", "#d14d92"),
    "Health": ("favorite", "#d9534a"),
    "Bills": ("receipt", "#8f5bd6"),
    "Income": ("work", "#1590a8"),
}
tr = Strings(PACKAGE)


def tabs(ui: System, state: State) -> Node:
    current = state.get("tab", "Transactions")
    page = TABS[current][1](ui, state)
    page.children.append(w.tab_bar(state, current, {name: icon for name, (icon, _) in TABS.items()}, tr))
    return page


def _transactions(ui: System, state: State) -> Node:
    wallet = ui.data.wallet
    loaded = state.get("pages", 1) * wallet.page_size or len(wallet.transactions)
    entries: list[date | Transaction | None] = []  # a month's heading, a transaction, or the spinner
    for _, (first, *rest) in groupby(wallet.transactions[:loaded], lambda each: (each.day.year, each.day.month)):
        entries += (first.day, first, *rest)
    if loaded < len(wallet.transactions):
        entries.append(None)

    def bind(index: int) -> Node:
        if isinstance(entry := entries[index], date):
            title = w.label(formats.month_and_year(entry), (20, 8, -20, 24), 14, colour="accent", bold=True, id="month")
            return Node("FrameLayout", (0, 0, 0, MONTH_HEIGHT), [title], id="month_header", fill="page", opaque=True)
        if entry:
            return _row(ui, entry)
        if not state.get("loading"):
            state["loading"] = True
            ui.later(LOADING_SECONDS, partial(state.update, pages=state.get("pages", 1) + 1, loading=False))
        return w.spinner((0, 0, 0, ROW_HEIGHT))

    heights = (MONTH_HEIGHT if isinstance(entry, date) else ROW_HEIGHT for entry in entries)
    months = [index for index, entry in enumerate(entries) if isinstance(entry, date)]
    adapter = Adapter([*accumulate(heights, initial=0)], bind, months) if entries else None
    empty = w.or_nothing([], tr("No transactions"))
    look = {"below": BALANCE_CARD, "bottom": w.TAB_BAR, "id": "transaction_list", "adapter": adapter}
    look["refresh"] = ui.refreshing(partial(state.update, pages=1))
    return w.page(w.toolbar(tr("Wallet")), [] if entries else empty, _balance(ui), **look)


def _balance(ui: System) -> Node:
    """A double tap hides the figure, or shows it again."""
    wallet = ui.data.wallet
    figure = "••••••" if wallet.balance_hidden else formats.money(wallet.balance)
    parts = [
        w.label(tr("Balance"), (20, 10, -72, 20), 13, colour="on_accent", id="balance_label"),
        w.label(figure, (20, 30, -72, 38), 28, colour="on_accent", bold=True, id="balance"),
        w.icon("account_balance_wallet", (-56, None, 32, 32), 32, "on_accent"),
    ]
    hide = w.flip(vars(wallet), "balance_hidden")
    area = (16, w.TOOLBAR, -16, BALANCE_CARD - 6)
    return Node("CardView", area, parts, id="balance_card", fill="accent", radius=22, double_tap=hide)


def _when(day: date) -> str:
    days = (TODAY - day).days
    return tr(("Today", "Yesterday", "%d days ago")[min(days, 2)], days) if days < 7 else formats.short_date(day)


def _badge(transaction: Transaction, area: Area) -> Node:
    icon, colour = CATEGORIES[transaction.category]
    return w.icon(icon, area, area[2] * 0.55, "white", fill=colour, radius=area[2], id="category_icon")


def _colour(transaction: Transaction) -> str:
    return "gain" if transaction.cents > 0 else "text"


def _row(ui: System, transaction: Transaction) -> Node:
    figure = formats.money(transaction.cents, signed=True)
    amount = w.end_label(figure, 18, 10, 16, bold=True, colour=_colour(transaction), id="amount")
    parts = [
        _badge(transaction, (16, None, 40, 40)),
        w.label(transaction.merchant, (68, 10, (amount.area[0] or 0) - 4, 24), 16, id="merchant"),
        amount,
        w.label(tr(transaction.category), (68, 34, 150, 21), 13, colour="muted", id="category"),
        w.end_label(_when(transaction.day), 18, 34, 13, colour="muted", id="date"),
    ]
    tap = partial(ui.open, details, transaction=transaction)
    hold = partial(ui.menu, (tr("Delete"), partial(_ask_to_delete, ui, transaction, leave=False)))
    return Node("ViewGroup", (0, 0, 0, ROW_HEIGHT), parts, id="transaction", tap=tap, hold=hold)


def _ask_to_delete(ui: System, transaction: Transaction, leave: bool) -> None:
    def delete() -> None:
        wallet = ui.data.wallet
        wallet.transactions = [other for other in wallet.transactions if other is not transaction]
        if leave:
            ui.close()

    ui.confirm(tr("Delete transaction?"), tr("It will be removed from your history for good."), tr("Delete"), delete)


def details(ui: System, state: State) -> Node:
    transaction: Transaction = state["transaction"]

    def line(name: str, value: str) -> Node:
        id = name.lower().replace(" ", "_")
        parts = [
            w.label(tr(name), (20, 14, 96, 23), 15, colour="muted", id="label"),
            w.end_label(value, 20, 14, 15, id=id),
        ]
        return Node("LinearLayout", (0, 0, 0, 52), parts)

    figure = formats.money(transaction.cents, signed=True)
    lines = [
        line("Date", formats.long_date(transaction.day)),
        line("Category", tr(transaction.category)),
        line("Card", transaction.card),
        line("Reference", transaction.reference),
    ]
    items = [
        _badge(transaction, (None, 16, 80, 80)),
        w.label(transaction.merchant, (16, 16, -16, 32), 22, centred=True, id="merchant"),
        w.label(figure, (16, 4, -16, 60), 42, centred=True, colour=_colour(transaction), id="amount"),
        w.column(lines, 12, 24, -12, fill="card", radius=24, id="details"),
    ]
    delete = ("delete_outline", tr("Delete"), partial(_ask_to_delete, ui, transaction, leave=True))
    return w.page(w.toolbar(tr("Transaction"), ui.close, [delete]), items)


def _whole(cents: int) -> str:
    return formats.money(cents, decimals=0)


def _budget(ui: System, _: State) -> Node:
    wallet = ui.data.wallet

    def change(dollars: int) -> None:
        wallet.budget = dollars * 100

    ends = [
        w.label(_whole(BUDGETS[0] * 100), (24, 0, 100, 21), 13, colour="muted", id="budget_min"),
        w.end_label(_whole(BUDGETS[-1] * 100), 24, 0, 13, colour="muted", id="budget_max"),
    ]
    parts = [
        w.label(tr("Monthly budget"), (24, 20, -24, 26), 18, id="budget_label"),
        w.label(_whole(wallet.budget), (24, 0, -24, 68), 48, colour="accent", id="budget_value"),
        w.seek_bar(wallet.budget // 100, BUDGETS, change, 8, 320, id="budget_slider", description=tr("Monthly budget")),
        Node("LinearLayout", (0, 0, 0, 22), ends),
    ]
    note = w.paragraph(tr("Your budget starts again on the first day of each month."), 15, y=20, colour="muted")
    card = w.column(parts, 12, 4, -12, 20, fill="card", radius=26, id="budget_card")
    return w.page(w.toolbar(tr("Budget")), [card, note], bottom=w.TAB_BAR, id="budget_page")


def _goals(ui: System, state: State) -> Node:
    goals = ui.data.wallet.goals

    def drag(goal: SavingsGoal, start: int, down: float, dropped: bool) -> None:
        """As with Android's ItemTouchHelper, a row takes another's place only once it has gone past it."""
        place = goals.index(goal)
        beyond = down / GOAL_PITCH - (place - start)
        passed = int(math.copysign(max(0, math.ceil(abs(beyond)) - 1), beyond))
        goals.insert(max(0, place + passed), goals.pop(place))
        state["lifted"] = None if dropped else (goal, down - (goals.index(goal) - start) * GOAL_PITCH)

    def bind(index: int) -> Node:
        goal = goals[index]
        parts = [
            w.label(goal.name, (20, 10, -56, 26), 18, id="goal_name"),
            w.label(_progress(goal), (20, 36, -56, 20), 14, colour="muted", id="goal_progress"),
            w.progress_bar(goal.saved / goal.target, (20, 64, 256, 8), id="goal_bar"),
            w.icon("drag_handle", (-44, None, 24, 24), colour="line", id="drag_handle"),
        ]
        card = Node("CardView", (12, 4, -12, GOAL_PITCH - 8), parts, id="goal", fill="card", radius=22)
        card.tap, card.drag = partial(ui.open, _goal, goal=goal), partial(drag, goal, index)
        if (lifted := state.get("lifted")) and lifted[0] is goal:
            card.shift, card.fill, card.shadow = (0, lifted[1]), "raised", True
        return card

    hint = w.label(tr("Hold and drag to reorder"), (24, w.TOOLBAR, -24, 22), 14, colour="muted", id="goals_hint")
    adapter = Adapter(range(0, (len(goals) + 1) * GOAL_PITCH, GOAL_PITCH), bind)
    look = {"below": 28, "bottom": w.TAB_BAR, "id": "goal_list", "adapter": adapter}
    return w.page(w.toolbar(tr("Savings goals")), [], hint, **look)


def _progress(goal: SavingsGoal) -> str:
    return tr("%1$s of %2$s", _whole(goal.saved), _whole(goal.target))


def _goal(ui: System, state: State) -> Node:
    goal: SavingsGoal = state["goal"]
    shown = state.setdefault("shown", replace(goal))

    def add() -> None:
        goal.saved += TOP_UP

    top_up = partial(ui.commit, add, partial(state.pop, "shown", None), tr("Added to your goal"))
    items = [
        w.icon("savings", (None, 16, 80, 80), 44, "on_tint", fill="tint", radius=40),
        w.label(_progress(shown), (16, 20, -16, 40), 26, centred=True, id="goal_progress"),
        w.progress_bar(shown.saved / shown.target, (None, 12, 312, 12), id="goal_bar"),
        w.button(tr("Add %s", _whole(TOP_UP)), top_up, (None, 32, 220, 52), id="top_up"),
    ]
    return w.page(w.toolbar(goal.name, ui.close), items)


TABS = {"Transactions": ("receipt", _transactions), "Budget": ("pie_chart", _budget), "Goals": ("savings", _goals)}
