"""Invented values for the tasks' parameters."""

from random import Random

from ....device.demo.data import FIRST_NAMES, LAST_NAMES, Alarm, Contact, Message, PhoneData, invent_person

TEXTS = (
    "I'll be ten minutes late",
    "Dinner is ready",
    "Call me when you land",
    "The café opens at eight",
    "Good luck!",
)
NOTE_TITLES = ("Packing list", "Book club", "Garden jobs", "Recipe ideas", "Car service")
NOTE_BODIES = ("Ask about the spare keys", "Buy stamps and envelopes", "Water the tomatoes", "Return the blue ladder")
ALARM_LABELS = ("Yoga class", "School run", "Take vitamins", "Feed the cat", "Piano lesson")


def stranger(data: PhoneData, chance: Random) -> Contact:
    """Someone who shares no name or number with anyone on the phone."""
    known = {name for person in (data.owner, *data.contacts) for name in (person.first, person.last)}
    first, last = (chance.choice([name for name in names if name not in known]) for names in (FIRST_NAMES, LAST_NAMES))
    return invent_person(chance, first, last, chance.randint(90, 98))


def correspondent(data: PhoneData, chance: Random) -> tuple[Contact, list[Message]]:
    """A contact with whom there is a conversation, and its messages."""
    threads = [(c, [message for message in data.messages if message.number == c.phone]) for c in data.contacts]
    return chance.choice([(contact, thread) for contact, thread in threads if thread])


def new_alarm(chance: Random, label: str = "") -> Alarm:
    """Never at the time of one that the phone starts with."""
    return Alarm(chance.choice((5, 7, 8, 11, 14, 16, 19, 21)), chance.choice((15, 20, 25, 30, 40, 50)), label=label)


def plant_alarm(data: PhoneData, chance: Random) -> Alarm:
    data.alarms.append(alarm := new_alarm(chance, chance.choice(ALARM_LABELS)))
    return alarm
