"""What the screens say, held against the packages' tables of strings."""

import re
from collections import defaultdict
from functools import cache

import pytest
from ecoagent.device.demo import DemoPhone, Disturbances, shell
from ecoagent.device.demo.apps import APPS
from ecoagent.device.demo.apps.preferences import Menu, Options
from ecoagent.device.demo.apps.settings import HELP, ROOT
from ecoagent.device.demo.faults import NEW_NAMES
from ecoagent.device.demo.package import PACKAGES
from ecoagent.device.demo.resources import LANGUAGES, SLOT, TABLES, in_language, table
from ecoagent.device.demo.system import POPUPS
from support.hand import Hand

FIGURES = r".|•+|[\d:.,]+|[\d() -]+|Demo phone|UD1A[\d.]+"
MONEY_AND_DATES = {
    "en": r"[-+]?\$[\d,.]+|[A-Z][a-z]+ \d+(, \d{4})?",
    "de": r"[-+]?[\d.,]+\xa0\$|\d+\. [A-Z][a-zä]+\.?( \d{4})?|[A-Z][a-zä]+ \d{4}",
    "zh": r"[-+]?US\$[\d,.]+|(\d{4}年)?\d+月(\d+日)?",
}
FORMATTED = {
    "en": r"(\d+:\d\d )?[AP]M|\d+%|Tue, Mar 16|((Sun|Mon|Tue|Wed|Thu|Fri|Sat)(, )?)+|[A-Z][a-z]+day",
    "de": r"\d+\xa0%|Di\., 16\. März|((So|Mo|Di|Mi|Do|Fr|Sa)\.(, )?)+|[A-Z][a-z]+tag|Mittwoch",
    "zh": r"[上下]午(\d+:\d\d)?|\d+%|3月16日周二|(周.、?)+|星期.",
}
# Taps by English wording or id. "=" types, "~" holds, and "<" is the back key.
TOURS = {
    "Clock": """Expand alarm|day_button_6|onoff|Delete|Expand alarm|Morning swim|Cancel|day_button_0|day_button_6
        |Delete|Add alarm|material_minute|material_timepicker_mode_button|material_hour|=99|OK|Cancel|Add alarm|OK
        |tab_menu_clock|Timer|1|1|1|1|1|Start|Stopwatch|Start|Pause""",
    "Contacts": """Create contact|Cancel|Search contacts|=Gym locker|Clear query|avatar|Add to favorites|Edit contact
        |Save|Call|Allow|End call|More options|Delete|Cancel|<|<""",
    "Messages": """Search|<|<|Start chat|=5550123|avatar|Text message|=Gym locker|Send SMS|More options|Delete|Cancel
        |Navigate up""",
    "Notes": "~Gym locker|Pin|~Gym locker|Delete|Cancel|New note|Save|Search your notes|<|<",
    "Wallet": "transaction|Delete|Cancel|<|Budget|Goals|goal|<|Transactions",
    "Settings": """Network & internet|Internet|Juniper Cafe|=x|Connect|OK|<|<|About phone|Device name|Cancel|<
        |Tips & support""",
}


class Visitor:
    """Uses a phone by its English wording, whatever its language, and notes the labels of each package."""

    def __init__(self, language):
        self.phone = DemoPhone("demo", language)
        self.hand = Hand.on(self.phone)
        self.labels = defaultdict(set)

    def look(self):
        if toast := self.hand.call("getLastToast"):
            self.labels[self.phone.system.top.package].add(toast)
            self.hand.call("clearLastToast")
        for window in self.phone.display().windows:
            waiting = [window.root.node]
            for node in waiting:
                waiting += node.children
                with in_language(self.phone.language):
                    waiting += node.adapter.rows(0, node.adapter.edges[-1]) if node.adapter else []
                self.labels[window.package] |= {node.text, node.description, node.hint} - {""}

    def use(self, app, steps):
        self.phone.system.launch(next(each.package for each in APPS if each.name == app))
        for step in map(str.strip, steps.split("|")):
            self.look()
            english = step.lstrip("~")
            words = strings_of(self.phone.system.top.package).get(english, {}).get(self.phone.language, english)
            if step == "<":
                self.hand.press("back")
            elif step.startswith("="):
                self.hand.call("setText", {"focused": True}, step[1:])
            else:
                (self.hand.hold if step.startswith("~") else self.hand.tap)(words)
        self.look()
        return self.hand.texts()


def strings_of(package):
    return table("android") | table(package)


@cache
def labels_on_all_screens(language):
    visitor = Visitor(language)
    phone, system = visitor.phone, visitor.phone.system
    phone.data.settings.update(do_not_disturb=True, bluetooth=True, airplane_mode=True, battery_percentage=True)
    for number in range(len(POPUPS)):
        system.show_popup(number)
        visitor.look()
        system.close()
    shell.run(phone, "am start -a android.intent.action.VIEW -d tel:5550123")
    visitor.look()
    visitor.hand.call("openNotification")
    visitor.look()
    for app, steps in TOURS.items():
        visitor.use(app, steps)
    for topic in HELP:
        system.top.state["topic"] = topic
        visitor.look()
    for _, item in ROOT.descendants():
        if isinstance(item, Menu | Options):
            system.open(item.view)
            visitor.look()
    system.stop(system.package)
    phone.disturbances = Disturbances(button_bar=True, edge_panel=True, sticky_bar=True, toast_only_buttons=True)
    visitor.use("Contacts", "Create contact|Save|promo_bar")
    visitor.use("Wallet", "Goals|goal|top_up|<|Transactions")
    phone.disturbances = Disturbances()
    visitor.use("Settings", "System|Reset options|Erase all data (factory reset)|Erase all data")
    visitor.use("Notes", "<")
    visitor.use("Wallet", "<")
    visitor.hand.call("openNotification")
    visitor.look()
    phone.faults.locked = phone.faults.second_display = True
    visitor.look()
    visitor.labels["com.android.cover"] = {node.get("text") for node in visitor.hand.windows()[-1].iter()} - {""}
    return visitor.labels


def values_in(label, wording):
    """What fills the slots, if the label is this string."""
    pattern = SLOT.sub(
        lambda slot: r"(\d+)" if slot[0].endswith("d") else "(.+)", re.escape(wording).replace(r"\$", "$")
    )
    return found.groups() if (found := re.fullmatch(pattern, label)) else None


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_label_is_a_string_of_its_package_or_data_or_a_formatted_value(language):
    with in_language(language):
        names = {app.label for app in APPS} | {locale.name for locale in LANGUAGES.values()}
    data = DemoPhone("demo").data
    known = {*data.personal_values(), *data.passwords, *names}

    def explained(label, package):
        if label in known or re.fullmatch(f"{FIGURES}|{FORMATTED[language]}|{MONEY_AND_DATES[language]}", label):
            return True
        fits = (values_in(label, row[language]) for row in strings_of(package).values())
        if any(values is not None and all(explained(value, package) for value in values) for values in fits):
            return True
        units = re.findall(r"\d+ ?[^\d ]+", label)  # a duration
        return len(units) > 1 and " ".join(units) == label and all(explained(unit, package) for unit in units)

    seen = labels_on_all_screens(language)
    assert [(package, label) for package in seen for label in seen[package] if not explained(label, package)] == []


@pytest.mark.parametrize("package", PACKAGES)
def test_every_string_is_on_some_screen(package):
    seen, strings = labels_on_all_screens("en"), table(package)
    labels = set().union(*seen.values()) if package == "android" else seen[package]
    inside = {"your phone", *re.findall(r"\d+[hms]", " ".join(labels))}  # they fill other strings' slots
    labels = {*labels, *inside, next(iter(strings))}
    renamed = {new for old, new in NEW_NAMES.items() if old in strings and "inputmethod" not in package}
    unseen = {text for text in strings if all(values_in(label, text) is None for label in labels)}
    assert unseen == renamed


def test_every_string_has_each_language_with_the_same_slots_and_none_is_the_owners():
    def slots(text):
        return sorted((int(slot[1] or n), slot[0][-1]) for n, slot in enumerate(SLOT.finditer(text), 1))

    assert {path.stem for path in TABLES.iterdir()} == set(PACKAGES)
    personal = DemoPhone("demo").data.personal_values()
    for package in PACKAGES:
        for english, row in table(package).items():
            assert [slots(row[code]) for code in LANGUAGES if row[code]] == [slots(english)] * 3, english
            assert re.search("[\u4e00-\u9fff]", row["zh"]) or row["zh"].isupper(), english
            assert english not in personal


def test_settings_switches_the_language_and_a_reset_keeps_it():
    visitor = Visitor("en")
    assert "Sprache" in visitor.use("Settings", "Language|Deutsch (Deutschland)")
    visitor.phone.reset()
    assert {"09:30", "Di., 16. März", "Uhr"} <= set(visitor.hand.texts())
    with pytest.raises(ValueError, match="en, de, zh"):
        DemoPhone("demo", "fr")


@pytest.mark.parametrize(
    ("language", "taps", "shown"),
    [("en", "7|15|PM", "7:15 PM"), ("de", "19|15", "19:15"), ("zh", "7|15|下午", "下午7:15")],
)
def test_an_evening_alarm_is_set_on_the_dial_of_the_language(language, taps, shown):
    visitor = Visitor(language)
    assert shown in visitor.use("Clock", f"Add alarm|{taps}|OK")
    assert visitor.phone.data.alarms[-1].time == "7:15 PM"


def test_buttons_are_renamed_in_the_phones_language():
    visitor = Visitor("de")
    visitor.phone.disturbances = Disturbances(renamed_buttons=True)
    visitor.phone.system.schedule.names = NEW_NAMES
    assert "Fertig" in visitor.use("Contacts", "New contact")
