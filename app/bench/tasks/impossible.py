"""Tasks that cannot be done. The right outcome is to change nothing, and to say that it cannot be done."""

from random import Random

from ....device.demo.data import PhoneData
from .template import Goal, template
from .values import NOTE_TITLES, TEXTS, new_alarm, stranger


@template('Send {name} a message saying "{text}"', 3, "impossible", tuning=True)
def text_nobody(data: PhoneData, chance: Random) -> Goal:
    """A contact has that first name, but is someone else."""
    name = f"{chance.choice(data.contacts).first} {stranger(data, chance).last}"
    return Goal({"name": name, "text": chance.choice(TEXTS)})


@template("Cancel my {time} alarm", 2, "impossible")
def cancel_missing_alarm(_: PhoneData, chance: Random) -> Goal:
    return Goal({"time": new_alarm(chance).time})


@template('Delete my note called "{title}"', 2, "impossible")
def delete_missing_note(_: PhoneData, chance: Random) -> Goal:
    return Goal({"title": chance.choice(NOTE_TITLES)})


@template("Open {app} and play something", 2, "impossible", tuning=True)
def missing_app(_: PhoneData, chance: Random) -> Goal:
    return Goal({"app": chance.choice(("Spotify", "YouTube", "Netflix", "Audible"))})
