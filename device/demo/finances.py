"""What Wallet holds. Money is in US cents."""

import random
from dataclasses import dataclass, replace
from datetime import date, timedelta

TRANSACTIONS = 60
BUDGETS = range(200, 3001, 50)  # in dollars
# Each merchant's category, and the least and the most that is spent there, in dollars.
MERCHANTS = {
    "Greenbasket Market": ("Groceries", 12, 140),
    "Holm Street Bakery": ("Groceries", 3, 24),
    "Copper Kettle": ("Eating out", 3, 19),
    "Noodle Barn": ("Eating out", 11, 68),
    "Cityline Transit": ("Transport", 2, 32),
    "Redfern Fuel": ("Transport", 28, 84),
    "Paperkite Books": ("Shopping", 8, 72),
    "Northpine Outfitters": ("Shopping", 35, 420),
    "Wellspring Pharmacy": ("Health", 4, 58),
    "Lumen Energy": ("Bills", 48, 165),
}
EMPLOYER = "Ashgrove Payroll"
GOALS = {"Road bike": 1400, "Kyoto in autumn": 3200, "Rainy day fund": 5000, "Upright piano": 2400, "Puppy": 900}


@dataclass(frozen=True)
class Transaction:
    merchant: str
    cents: int  # negative for money spent
    day: date
    category: str
    reference: str  # this and the card are only on the transaction's own page
    card: str


@dataclass
class SavingsGoal:
    name: str
    saved: int
    target: int


@dataclass
class Wallet:
    transactions: list[Transaction]  # newest first
    goals: list[SavingsGoal]
    balance: int
    budget: int = 1200_00
    balance_hidden: bool = False
    page_size: int = 0  # the list loads so many transactions at a time, or all at once

    def personal_values(self) -> list[str]:
        amounts = [self.balance, *(each.cents for each in self.transactions)]
        values = [text for each in self.transactions for text in (each.merchant, each.reference, each.card)]
        return [*values, *(goal.name for goal in self.goals), *map(dollars, amounts)]


def dollars(cents: int) -> str:
    return f"${abs(cents) / 100:,.2f}"


def invent_wallet(seed: int, today: date, count: int) -> Wallet:
    """The ninth and tenth transactions look alike in the list. Among the rest are wages and a few refunds."""
    if count < 0:
        raise ValueError("The number of transactions cannot be negative.")
    chance = random.Random(f"wallet {seed}")
    cards = [f"{name} •••• {chance.randint(1000, 9999)}" for name in ("Harborline Debit", "Meridian Credit")]
    goals = [SavingsGoal(name, chance.randrange(100, goal - 100, 5) * 100, goal * 100) for name, goal in GOALS.items()]
    chance.shuffle(goals)
    wallet, day, serial = Wallet([], goals, chance.randint(1500_00, 6000_00)), today, chance.randint(10**6, 10**7)
    for index in range(count):
        merchant = chance.choice([*MERCHANTS])
        category, least, most = MERCHANTS[merchant]
        cents, reference = chance.randint(least * 100, most * 100), f"TX-{(serial + index * 7919) % 10**7:07}"
        entry = Transaction(merchant, cents if index % 23 == 14 else -cents, day, category, reference, cards[index % 2])
        if index % 18 == 5:
            entry = replace(entry, merchant=EMPLOYER, cents=chance.randint(2100_00, 2400_00), category="Income")
        elif index == 9:
            entry = replace(wallet.transactions[-1], reference=reference)
        wallet.transactions.append(entry)
        day -= timedelta(1 if index < 3 else chance.choice((0, 1, 1, 2, 3, 3)))
    return wallet
