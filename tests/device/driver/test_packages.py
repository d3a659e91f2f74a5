import os

import pytest
from ecoagent.device.android import AndroidPhone
from ecoagent.device.demo.apps import APPS
from ecoagent.device.driver import catalog, label_search, package_files, package_strings
from ecoagent.device.packages import Match, cache, unpacked
from support.packages import Installed, apk, manifest, string_id, table
from support.wire import commands, sent

PINS = "org.example.pins"
NOTES, CLOCK = (next(app for app in APPS if app.name == name) for name in ("Notes", "Clock"))
LARGE = 5000


def app(*texts, padding=0):
    return apk(table({"": {f"string/s{n}": text for n, text in enumerate(texts)}}), padding=padding)


def labelled(package, *labels, activities=None):
    locales = {locale: {"string/name": label} for locale, label in zip(("", "de", "ja"), labels, strict=False)}
    locales[""]["string/alias"] = "@string/name"
    return apk(table(locales), manifest(package, string_id(1), activities))


@pytest.fixture
def installed(monkeypatch, wire):
    monkeypatch.setattr(package_files, "SMALL_FILE", LARGE - 1)
    monkeypatch.setattr(catalog, "SEARCH_WAIT", 30)
    return Installed(monkeypatch, wire)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "packages"


@pytest.fixture
def connect(server, demo, installed, folder):
    phones = []

    def connect():
        phones.append(AndroidPhone(server.address, demo.serial, cache=folder))
        return phones[-1]

    yield connect
    installed.gate.set()
    for phone in phones:
        phone.close()


def test_only_the_tables_that_hold_strings_are_fetched_and_only_once(connect, installed):
    installed.add(PINS, app("Save", padding=LARGE))
    installed.add(PINS, apk(table({"de": {"string/s0": "Sichern"}}), padding=LARGE), "split_config.de.apk")
    installed.add(PINS, apk(padding=LARGE), "split_it's; assets.apk")
    for name in ("split_config.arm64_v8a.apk", "split_config.xxhdpi.apk"):
        installed.add(PINS, app("Never"), name)
    for phone in (connect(), connect()):
        strings = phone.strings(PINS, wait=30)
        assert strings.match("Save") == strings.match("Sichern") == Match("string/s0", False, ())
        assert phone.strings(PINS) is strings
    assert installed.sent == [
        ("base.apk", "resources.arsc"),
        ("base.apk", "AndroidManifest.xml"),
        ("split_config.de.apk", "resources.arsc"),
        ("split_it's; assets.apk", "resources.arsc"),
    ]


def test_a_phone_without_unzip_sends_the_whole_file(connect, installed):
    installed.has_unzip = False
    installed.add(PINS, app("Save", padding=LARGE))
    assert connect().strings(PINS, wait=30).match("Save") and installed.sent == [("base.apk", "whole")]


def test_the_system_s_strings_come_after_the_app_s(connect, installed):
    installed.add("android", app("OK", "Cancel", "Delete all"))
    installed.add(PINS, app("OK", "Delete %s"))
    phone = connect()
    strings = phone.strings(PINS, wait=30)
    assert [strings.match(label).system for label in ("OK", "Cancel", "Delete all", "Delete it")] == [0, 1, 1, 0]
    assert strings.phrases() == ["OK"]
    assert phone.strings("org.example.absent", wait=30) is None


def test_phrases_fall_back_on_the_phone_s_language(connect, installed, wire):
    wire.shell("getprop persist.sys.locale", "zh-Hans-CN\n")
    installed.add(PINS, apk(table({"": {"string/save": "Save"}, "zh-CN": {"string/save": "保存"}})))
    strings = connect().strings(PINS, wait=30)
    assert (strings.phrases(["Ann"]), strings.phrases(["Save"])) == (["保存"], ["Save"])


def test_a_slow_package_holds_nothing_up(connect, installed):
    installed.add(PINS, app("Save", padding=LARGE))
    installed.gate.clear()
    phone = connect()
    assert phone.strings(PINS) is None and phone.dump().elements and phone.strings(PINS, wait=0.01) is None
    installed.gate.set()
    assert phone.strings(PINS, wait=30).match("Save")


@pytest.mark.parametrize("modified", [1_700_000_000, 1])
def test_a_new_version_is_read_and_old_ones_go(connect, installed, folder, modified):
    for n in range(cache.MAX_VERSIONS + 1):
        installed.add(PINS, app(f"Word {n}"))
        installed.modified = modified + n * (modified > 1)  # a system image's dates never change
        assert connect().strings(PINS, wait=30).phrases() == [f"Word {n}"]
    assert len([path for path in folder.iterdir() if "notes" not in path.name]) == cache.MAX_VERSIONS


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:5000], lambda data: data[:8192].ljust(len(data))]
)
def test_a_damaged_cache_is_made_again(connect, installed, folder, damage):
    installed.add(PINS, app("Save"))
    connect().strings(PINS, wait=30)
    for path in [*folder.iterdir()]:
        path.write_bytes(damage(path.read_bytes()))
    phone = connect()
    phone.strings(PINS, wait=30).match("Save")  # damage deep in the file shows only now
    phone._strings.join(30)
    assert phone.strings(PINS, wait=30).match("Save")


def test_the_cache_is_bounded_and_what_a_crash_left_is_cleared(connect, installed, folder, monkeypatch):
    (folder / "scratch-old").mkdir(parents=True)
    (folder / "other-1.v0").write_bytes(bytes(100_000))
    for path in folder.iterdir():
        os.utime(path, (1, 1))
    monkeypatch.setattr(cache, "MAX_BYTES", 100_000)
    installed.add(PINS, app("Save"))
    assert connect().strings(PINS, wait=30)
    assert not [path for path in folder.iterdir() if path.name.startswith(("scratch", "other"))]


@pytest.mark.parametrize(
    "content", [b"no zip", apk(b"no table"), apk(table({}) + bytes(1 << 20), padding=LARGE)], ids=len
)
def test_an_unreadable_package_is_fetched_once(connect, installed, monkeypatch, content):
    monkeypatch.setitem(unpacked.LIMITS, unpacked.TABLE, 1 << 19)
    monkeypatch.setattr(package_strings, "RECHECK", 0)
    installed.add(PINS, content)
    phone = connect()
    assert [phone.strings(PINS, wait=30) for _ in range(3)] == [None] * 3 and len(installed.sent) == 1


def test_a_strange_name_reaches_no_shell_and_a_missing_package_is_asked_for_once(connect, installed):
    phone = connect()
    for package in ("a; reboot", "../x", "-h", "", PINS, PINS):
        assert phone.strings(package, wait=30) is None
    assert [command for command in installed.asked if command != "pm path android"] == [f"pm path {PINS}"]


def test_a_lost_phone_raises_nothing_and_is_asked_again(connect, installed, demo, monkeypatch):
    monkeypatch.setattr(package_strings, "RETRY", 0)
    installed.add(PINS, app("Save"))
    phone = connect()
    demo.faults.unplugged = True
    assert (phone.strings(PINS, wait=30), phone.apps_in("Open Notes"), phone.package_of("Notes")) == (None, [], None)
    demo.faults.unplugged = False
    phone.dump()
    assert phone.strings(PINS, wait=30).match("Save") and phone.package_of("Notes") == NOTES.package


def test_an_app_opens_by_its_label_in_any_language_and_the_label_is_remembered(connect, installed, demo):
    installed.add(NOTES.package, labelled(NOTES.package, "Jotter", "Zettel & Stift", "メモ帳"))
    phone = connect()
    assert phone.open_app("Clock") == CLOCK.package and not installed.asked
    assert phone.open_app("the zettel & stift app") == NOTES.package == phone.dump().package
    assert not sent(demo, "click")
    installed.asked.clear()
    phone, task = connect(), "メモ帳で書く, then Zettel & Stift, not Jotters, and the alarm clock."
    assert phone.package_of("Jotter") == NOTES.package
    assert [(task[start:end], package) for start, end, package in phone.apps_in(task)] == [
        ("メモ帳", NOTES.package),
        ("Zettel & Stift", NOTES.package),
        ("alarm clock", CLOCK.package),
    ]
    assert not installed.asked


def test_a_label_starts_its_own_activity_unless_that_is_switched_off(connect, installed, wire):
    wire.shell("cmd package query", f"{PINS}/.Main\n{PINS}/.Scan\n")
    started = wire.shell("am start", "Starting")
    installed.add(PINS, labelled(PINS, "Pins", activities={".Main": None, "Scan": "Scanner", ".Disguise": "Sums"}))
    phone = connect()
    assert phone.open_app("Scanner") == PINS and started[0].endswith(f"{PINS}/.Scan")
    assert phone.package_of("Sums") is None


def test_labels_settle_a_doubtful_name_unless_they_are_the_same(connect, installed, wire):
    labels = {
        "a.one.calendar": "Agenda",
        "a.two.calendar": "Calendar",
        "a.one.camera": "Camera",
        "a.b.camera": "Camera",
    }
    wire.shell("cmd package query", "".join(f"{package}/.Main\n" for package in labels))
    for package, label in labels.items():
        installed.add(package, labelled(package, label))
    phone = connect()
    assert (phone.package_of("Calendar"), phone.package_of("Camera")) == ("a.two.calendar", None)


def test_the_search_begins_with_the_likeliest_and_keeps_to_its_budget(connect, installed, wire, monkeypatch):
    packages = [*(f"org.other.app{n}" for n in range(5)), "org.zettelkasten.main"]
    wire.shell("cmd package query", "".join(f"{package}/.Main\n" for package in packages))
    for package in packages:
        installed.add(package, labelled(package, "Zettel" if "zettel" in package else "Something"))
    phone = connect()
    assert phone.package_of("Zettel") == packages[-1] and len(installed.sent) == 1
    monkeypatch.setattr(label_search, "SEARCH_BYTES", len(installed.files[f"/data/app/{packages[0]}/base.apk"]))
    assert phone.package_of("Nothing") is phone.package_of("Nothing") is None and len(installed.sent) == 2


@pytest.mark.parametrize("readable", [False, True])
def test_an_icon_is_remembered_unless_it_was_a_shortcut(connect, installed, wire, demo, readable):
    wire.rpc("dumpWindowHierarchy", lambda usual: {"result": usual()["result"].replace('"Notes"', '"Ann"')})
    if readable:
        installed.add(NOTES.package, labelled(NOTES.package, "Jotter"))
    assert connect().open_app("Ann") == NOTES.package and sent(demo, "click")
    phone = connect()
    assert phone.package_of("Ann") == (None if readable else NOTES.package)
    assert phone.apps_in("Call Ann") == []


def test_names_from_the_tables_need_no_package_file(connect, wire, demo):
    wire.shell("cmd package query", "com.samsung.android.app.notes/.A\ncom.tencent.mm/.A\norg.example.pinboard/.A\n")
    phone = connect()
    task = "Copy Sam notes from Samsung Notes to pinboard, 用微信发; no pinboards, no pin. Board it"
    assert [task[start:end] for start, end, _ in phone.apps_in(task)] == ["notes", "Samsung Notes", "pinboard", "微信"]
    assert not any("pm path" in command for command in commands(demo))
