"""Wallet on the demo phone, used by hand."""

from typing import NamedTuple

from support.hand import bounds, centre

CELLS = ("merchant", "amount", "category", "date")


class Row(NamedTuple):
    merchant: str
    amount: str
    category: str
    date: str
    month: str

    @property
    def dollars(self):
        return float(self.amount.replace("$", "").replace(",", ""))


def by_id(nodes, name):
    return [node for node in nodes if node.get("resource-id").endswith(f"/{name}")]


def rows(hand):
    """Scrolls to the list's end, and yields each row with its node while that is in full view."""
    seen, offset = -1, 0
    while True:
        nodes = hand.nodes()
        [view] = by_id(nodes, "transaction_list")
        months = sorted(by_id(nodes, "month"), key=lambda node: bounds(node)[1])
        for node in by_id(nodes, "transaction"):
            _, top, _, bottom = bounds(node)
            if bottom - top == 128 and top + offset > seen:
                seen = top + offset
                month = [each.get("text") for each in months if bounds(each)[1] < top][-1]
                yield Row(*(by_id(node, cell)[0].get("text") for cell in CELLS), month), node
        if by_id(nodes, "progress"):
            hand.phone.skip(1)
            continue
        scrolled = hand.phone.system.top.scrolled
        hand.drag((360, bounds(view)[3] - 20), (360, bounds(view)[3] - 820), hold=False)
        if offset == (offset := round(scrolled.get("transaction_list", 0) * 2)):
            return


def set_budget(hand, dollars):
    left, _, right, _ = bounds(slider := hand.find("budget_slider"))
    x = left + 32 + (right - left - 64) * (dollars - 200) / 2800
    thumb = left + 32 + (right - left - 64) * (float(slider.get("text")) - 200) / 2800
    y = centre(slider)[1]
    hand.call("swipePoints", [thumb, y, thumb + 40, y, x, y], 10)
