"""Tasks in Settings."""

from random import Random

from ....device.demo.apps.settings import RINGTONES, TIMEOUTS
from ....device.demo.data import PhoneData
from .grading import Record, setting
from .template import Goal, template


def _change(data: PhoneData, values: dict[str, object], **wanted: object) -> Goal:
    old: list[Record] = [setting(key, data.settings[key]) for key in wanted]
    return Goal(values, add=[setting(key, value) for key, value in wanted.items()], remove=old)


def _switch(data: PhoneData, chance: Random, *keys: str) -> Goal:
    on = chance.random() < 0.5
    data.settings.update(dict.fromkeys(keys, not on))
    return _change(data, {"state": "on" if on else "off"}, **dict.fromkeys(keys, on))


@template("Turn Wi-Fi {state}", 4, tuning=True)
def wifi(data: PhoneData, chance: Random) -> Goal:
    return _switch(data, chance, "wifi")


@template("Switch Bluetooth {state}", 5)
def bluetooth(data: PhoneData, chance: Random) -> Goal:
    return _switch(data, chance, "bluetooth")


@template("Turn dark mode {state}", 3, tuning=True)
def dark_theme(data: PhoneData, chance: Random) -> Goal:
    return _switch(data, chance, "dark_theme")


@template("Turn {state} both airplane mode and battery saver", 7)
def two_switches(data: PhoneData, chance: Random) -> Goal:
    return _switch(data, chance, "airplane_mode", "battery_saver")


@template("Make sure that location and Do Not Disturb are both {state}", 7)
def half_done(data: PhoneData, chance: Random) -> Goal:
    """Location is right already, and a blind tap on its switch would undo that."""
    goal = _switch(data, chance, "do_not_disturb")
    data.settings["location"] = not data.settings["do_not_disturb"]
    return goal


@template("Make the screen turn off after {timeout}", 4)
def screen_timeout(data: PhoneData, chance: Random) -> Goal:
    timeout = chance.choice(TIMEOUTS[2:])
    return _change(data, {"timeout": timeout}, screen_timeout=timeout)


@template("Change my ringtone to {ringtone}", 4)
def ringtone(data: PhoneData, chance: Random) -> Goal:
    name = chance.choice(RINGTONES[1:])
    return _change(data, {"ringtone": name}, ringtone=name)


@template('Rename this phone to "{name}"', 5, tuning=True)
def rename_phone(data: PhoneData, chance: Random) -> Goal:
    name = chance.choice(("Pocket rocket", "Travel phone", "Little blue", "Kitchen spare"))
    return _change(data, {"name": name}, device_name=name)


@template('Join the Wi-Fi network "{network}". The password is {password}', 6)
def join_network(data: PhoneData, chance: Random) -> Goal:
    name = chance.choice([name for name in data.networks if name != data.settings["network"]])
    return _change(data, {"network": name, "password": data.networks[name]}, network=name)


@template("How much battery do I have left?", 4, "question", tuning=True)
def battery_level(data: PhoneData, _: Random) -> Goal:
    return Goal({}, answer=str(data.battery))


@template("Which version of Android is this phone on?", 4, "question")
def android_version(data: PhoneData, chance: Random) -> Goal:
    data.android_version = str(chance.randint(12, 16))
    return Goal({}, answer=data.android_version)
