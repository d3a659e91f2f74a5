"""Tasks in the notification shade."""

from random import Random

from ....device.demo.data import Notification, PhoneData
from .template import Goal, template
from .values import NOTE_BODIES, NOTE_TITLES


@template("Dismiss the notification from {app}, and leave the others", 2, tuning=True)
def dismiss_notification(data: PhoneData, chance: Random) -> Goal:
    notification = chance.choice(data.notifications)
    return Goal({"app": notification.app}, remove=[notification])


@template('What does my "{title}" notification say?', 3, "question")
def read_notification(data: PhoneData, chance: Random) -> Goal:
    """No app holds its text."""
    notification = Notification("Clock", chance.choice(NOTE_TITLES), chance.choice(NOTE_BODIES))
    data.notifications.insert(chance.randrange(len(data.notifications)), notification)
    return Goal({"title": notification.title}, answer=notification.text, may_remove=[notification])
