import logging
import random
import subprocess
import sys
from importlib.resources import files

import pytest
from ecoagent.device.errors import UserError
from ecoagent.device.packages import Match, read_package, unpacked
from ecoagent.device.packages.folding import fold, origins
from hypothesis import given
from hypothesis import strategies as st
from support.packages import apk, manifest, table

LOCALES = {
    "": {
        "drawable/icon": "res/a1.png",
        "string/save": "Save",
        "string/brand": "Pinboard",
        "string/path": "res/raw/help.html",
        "string/sent": "Sent to %1$s",
        "string/long": "This sentence is too long to be offered as a phrase.",
        "plurals/items": ["One item", "%d items"],
        "array/sizes": ["Small", "Large 😀", "@string/save"],
    },
    "de": {"string/save": "Schließen", "array/sizes": ["Klein", "Groß"]},
    "de-AT": {"string/save": "Zumachen"},
    "zh-CN": {"string/save": "保存", "string/sent": "已发送给%1$s"},
    "en-XA": {"string/save": "[Šåvé one]"},
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "app.apk").write_bytes(content)
        return read_package(tmp_path / "app.apk")

    return read


@pytest.fixture
def slots(read):
    """The texts of the arguments, if the label matches."""

    def slots(resource, label):
        match = read(apk(table({"": {"string/it": resource}}))).match(label)
        return match and [label[start:end] for start, end in match.slots]

    return slots


@pytest.mark.parametrize(
    "layout", [{}, {"utf8": False}, {"offsets": "sparse"}, {"offsets": "short", "compact": True}], ids=str
)
def test_every_layout_of_a_table_is_read(read, layout):
    strings = read(apk(table(LOCALES, **layout), manifest("org.pins", "Pins")))
    assert strings.package == "org.pins"
    assert {strings.match(label) for label in ("Save", "Zumachen", "保存")} == {Match("string/save", False, ())}
    assert strings.match("Large 😀").name == strings.match("Groß").name == "array/sizes"
    assert strings.match("12 items") == Match("plurals/items", False, ((0, 2),))
    assert not any(map(strings.match, ["res/a1.png", "res/raw/help.html", "Save it", "", " ", "\ud800", "Sent to\0"]))


def test_a_large_table_is_read_by_another_process(read, monkeypatch):
    monkeypatch.setattr(unpacked, "SMALL", 0)
    assert read(apk(table(LOCALES))).match("Klein")


def test_a_real_package():
    strings = read_package(files("uiautomator2") / "assets" / "app-uiautomator.apk")
    assert strings.package == "com.github.uiautomator"
    assert strings.match("Share with Ann").slots == ((11, 14),)
    assert "Weitere Optionen" in strings.phrases(["Nach oben"])


@pytest.mark.parametrize(
    ("resource", "label", "expected"),
    [
        ("Schließen", "SCHLIESSEN", []),
        ("İptal kısa", "İPTAL KISA", []),
        ("Ακύρωση", "ΑΚΥΡΩΣΗ", []),
        ("Café  open\n", "\u200eCafe\u0301\xa0open", []),
        ("<b>Terms</b> &amp;<br>more", "Terms & more", []),
        ("<unknown>", "<unknown>", []),
        ("100%% sure", "100% sure", []),
        ("Größe: %s", "  GRÖSSE:  \u2068Weiß  ﬁn\u2069 ", ["Weiß  ﬁn"]),
        ("%2$s from %1$s", "Tea from Ann from Oslo", ["Tea", "Ann from Oslo"]),
        ("%s (%d) new", "a (b) (1) (1,024) new", ["a (b) (1)", "1,024"]),
        ("%.1f km", "٣٫٥ km", ["٣٫٥"]),
        ("%d:%02d left", "1:05 left", ["1", "05"]),
        ("%s%s here", "Ann here", ["Ann"]),
        ("Hi {name}, ^1 and {0}", "Hi Ann, Bo and Cy", ["Ann", "Bo", "Cy"]),
        ("{n, plural, =1 {A file} other {# files for {who}}} sent", "3 files for Ann sent", ["3", "Ann"]),
        ("{n, plural, =1 {A file} other {# files}} sent", "A file sent", []),
        ("发给%s的消息", "发给王伟的消息", ["王伟"]),
        ("%s님", "민수님", ["민수"]),
        ("이%s", "인사", None),
        ("%d items", "Ann's items", None),
        ("{n, plural, other {# files}}", "Ann files", None),
        ("%1$s, %2$s", "Ann, Bo", None),
        ("%s", "Ann", None),
        ("%sm", "Adam", None),
        ("%s in %s", "Martin Smith", None),
        ("50% sale", "50Ann ale", None),
        ("Sent to %s", "Not sent to Ann", None),
        ("%s x" * 12 + " %d y", "x " * 1900 + "y", None),
        ("%d1" * 12 + "x", "1" * 1000 + "x", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_matching(slots, resource, label, expected):
    assert slots(resource, label) == expected


def test_a_plain_string_wins_and_then_the_most_literal_text(read):
    texts = {"string/any": "Delete %s", "string/more": "Delete %s for ever", "string/all": "Delete all for ever"}
    strings = read(apk(table({"": texts})))
    labels = ["Delete it", "Delete it for ever", "Delete all for ever"]
    assert [strings.match(label).name for label in labels] == [*texts]


@given(st.text() | st.text("aİıiΐά ß\u0301\u0307\u0345\u200e\xa0¨ﬁ한\n"))
def test_every_folded_character_has_an_origin(text):
    assert len(origins(text)) == len(fold(text))


def test_phrases_are_in_the_language_shown(read):
    strings = read(apk(table(LOCALES)))
    assert strings.phrases() == strings.phrases(["Ann"]) == ["Save", "Pinboard", "One item", "Small", "Large 😀"]
    assert strings.phrases(["KLEIN"]) == ["Schließen", "Pinboard", "One item", "Klein", "Groß"]
    assert strings.phrases(["Zumachen", "Klein"])[0] == "Zumachen"


def test_what_is_no_package_is_refused(read, tmp_path, monkeypatch):
    repetitive = table({"": {f"array/a{n}": ["x" * 30_000] * 50 for n in range(5)}})
    for content in (b"", b"PK\3\4 nothing", apk(), apk(b"text"), apk(table(LOCALES)[:-40]), apk(repetitive)):
        with pytest.raises(UserError, match="No strings can be read"):
            read(content)
    with pytest.raises(UserError, match="not a file"):
        read_package(tmp_path / "missing.apk")
    monkeypatch.setitem(unpacked.LIMITS, unpacked.TABLE, 1 << 20)
    with pytest.raises(UserError):
        read(apk(table(LOCALES) + bytes(2 << 20)))


def test_a_damaged_package_is_read_or_refused(read):
    chance, outcomes = random.Random(1), set()
    for _ in range(40):
        parts = bytearray(table(LOCALES)), bytearray(manifest("org.pins", "Pins"))
        for part in parts * 4:
            part[chance.randrange(len(part))] = chance.randrange(256)
        try:
            read(apk(*map(bytes, parts))).phrases()
            outcomes.add("read")
        except UserError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_the_parser_leaves_logging_alone():
    code = "import logging, ecoagent.device.packages.build; print(logging.root.handlers, logging.root.level)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == f"[] {logging.WARNING}"
