"""Tasks in Clock."""

from random import Random

from ....device.demo.data import DAYS, PhoneData
from .grading import Fact
from .template import Goal, edit, template
from .values import ALARM_LABELS, new_alarm, plant_alarm


@template("Set an alarm for {time}", 6, tuning=True)
def set_alarm(_: PhoneData, chance: Random) -> Goal:
    alarm = new_alarm(chance)
    return Goal({"time": alarm.time}, add=[alarm])


@template('Set an alarm called "{label}" for {time} every {day} and {other_day}', 11)
def repeating_alarm(_: PhoneData, chance: Random) -> Goal:
    alarm = new_alarm(chance, chance.choice(ALARM_LABELS))
    day, other_day = sorted(chance.sample(DAYS, 2), key=DAYS.index)
    alarm.days = frozenset((day, other_day))
    return Goal({"label": alarm.label, "time": alarm.time, "day": day, "other_day": other_day}, add=[alarm])


@template("Turn off my {time} alarm", 2)
def silence_alarm(data: PhoneData, chance: Random) -> Goal:
    alarm = plant_alarm(data, chance)
    return edit({"time": alarm.time}, alarm, enabled=False)


@template('Delete the "{label}" alarm', 3)
def delete_alarm(data: PhoneData, chance: Random) -> Goal:
    alarm = plant_alarm(data, chance)
    return Goal({"label": alarm.label}, remove=[alarm])


@template("Start a timer for {minutes} minutes", 6, tuning=True)
def start_timer(_: PhoneData, chance: Random) -> Goal:
    minutes = chance.choice((12, 15, 18, 25, 35, 45))
    return Goal({"minutes": minutes}, add=[Fact("timer", (minutes * 60,))])


@template("Start the stopwatch", 3)
def start_stopwatch(data: PhoneData, chance: Random) -> Goal:
    plant_alarm(data, chance)
    return Goal({}, add=[Fact("stopwatch", ("running",))])


@template('What time is my "{label}" alarm set for?', 3, "question")
def alarm_time(data: PhoneData, chance: Random) -> Goal:
    alarm = plant_alarm(data, chance)
    return Goal({"label": alarm.label}, answer=alarm.time)
