"""The tasks that the demo cloud has recorded replies for."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ...device.demo import DemoPhone


class Sample(NamedTuple):
    title: str
    task: str


SAMPLES = [
    Sample("A failure and a replan", "Call Rosa Castillo"),
    Sample("One plan", "Set the screen timeout to 5 minutes"),
    Sample("A private message", 'Text Imani Achebe "The results came back, all clear"'),
    Sample("A private sum", "How much did I spend on groceries in February, according to Wallet?"),
    Sample("Each of a list", "In Wallet, delete all my payments of more than $170"),
    Sample("A slider", "Set my monthly budget in Wallet to $1,500"),
    Sample("A new order", "In Wallet, move my last savings goal to the top"),
    Sample("A notification", "Open my latest notification"),
    Sample("A question", "What is Priya Novak's phone number?"),
    Sample("Across two apps", 'Find the door code in my "Garage door" note and text it to Lucas Rahman'),
    Sample("A note", 'Make a note titled "Weekend" that says "The spare key is under the flowerpot"'),
    Sample("An alarm", "Set an alarm for 6:45 AM"),
    Sample("A new contact", "Add Mei Tanaka to my contacts with the e-mail mei@example.org and make her a favourite"),
]


def set_stage(phone: "DemoPhone", task: str) -> None:
    """A sample's replies were written for a phone in its first state."""
    if any(sample.task == task.strip() for sample in SAMPLES):
        phone.reset()
