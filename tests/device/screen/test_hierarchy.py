from itertools import permutations

import pytest
from ecoagent.device.screen import hierarchy
from ecoagent.device.screen.frame import View, is_secure
from ecoagent.device.screen.hierarchy import DumpError, parse_screen
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support.dumps import FULL, button, dump, field, icon, node, picture, row, switch, text, view, window

SYSTEM = "com.android.systemui"
STATUS_BAR = window(text("9:41", 5), box=(0, 0, 1080, 80), package=SYSTEM)
NAVIGATION_BAR = window(icon("Back", 2280, 200), box=(0, 2280, 1080, 2400), package=SYSTEM)
PAGE = window(text("Inbox", 120), field("", 300, focused=True), button("Send", 1200))
KEYS = [
    node("View", (100 * n, 1700, 100 * n + 90, 1800), desc=key, clickable=True) for n, key in enumerate("qwertyuiop")
]


def labels(*windows, **options):
    """The same in every order of the windows."""
    screens = [parse_screen(dump(*order), **options) for order in permutations(windows)]
    assert len({screen.signature for screen in screens}) == 1
    return [element.label for element in screens[0].elements if element.label]


@pytest.mark.parametrize(
    "keyboard",
    [
        window(*KEYS[:2], box=(0, 1500, 1080, 2400), package="com.google.android.inputmethod.latin"),
        window(node("FrameLayout", (0, 1500, 1080, 2400), "", KEYS[0], id="android:id/inputArea"), package="a.vendor"),
        window(*KEYS, box=(0, 1500, 1080, 2400), package="another.vendor"),
    ],
)
def test_bars_and_any_keyboard_are_left_out(keyboard):
    assert labels(STATUS_BAR, PAGE, keyboard, NAVIGATION_BAR) == ["Inbox", "Send"]
    screen = parse_screen(dump(keyboard, PAGE))
    assert screen.keyboard.top >= 1500
    assert (screen.package, screen.dialog) == ("org.example.app", False)


def test_an_apps_own_keypad_is_kept():
    assert "q" in labels(STATUS_BAR, window(*KEYS))


def test_the_open_shade_is_kept_and_a_passing_notification_is_not():
    assert labels(PAGE, window(row("Parcel", 900), package=SYSTEM), STATUS_BAR) == ["Parcel"]
    assert labels(PAGE, window(row("Parcel", 100), package=SYSTEM)) == ["Inbox", "Send"]


def test_only_the_dialog_is_kept():
    dialog = window(text("Delete?", 1000), button("OK", 1200, 600), box=(30, 950, 1050, 1400))
    assert labels(PAGE, dialog, STATUS_BAR) == ["Delete?", "OK"]
    assert parse_screen(dump(dialog)).dialog


def test_a_bubble_hides_nothing_and_suggestions_keep_their_field():
    bubble = window(icon("Chat", 900, 950), box=(950, 900, 1070, 1020), package="a.chat")
    suggestions = window(row("Oslo", 420), box=(40, 420, 900, 800))
    assert labels(PAGE, bubble, suggestions) == ["Inbox", "Send", "Oslo"]


def test_split_screen_keeps_both_apps():
    upper = window(text("Map", 200), box=(0, 0, 1080, 1190))
    lower = window(text("Notes", 1400), box=(0, 1210, 1080, 2400), package="other.app")
    assert sorted(labels(upper, lower)) == ["Map", "Notes"]


def test_what_lies_behind_a_drawer_or_a_sheet_is_left_out():
    content = node("FrameLayout", FULL, "", text("Inbox", 120), button("Send", 2000, 760))
    drawer = node("ListView", (0, 0, 700, 2400), "", row("Drafts", 300), row("Bin", 480))
    assert labels(window(node("DrawerLayout", FULL, "", content, drawer))) == ["Drafts", "Bin"]
    sheet = node("FrameLayout", (0, 1400, 1080, 2400), "", row("Copy", 1500), row("Move", 1680), clickable=True)
    assert labels(window(content, sheet)) == ["Inbox", "Copy", "Move"]


def test_each_display_is_read_alone_and_rotation_sets_the_size():
    outer = window(text("Clock", 20), box=(0, 0, 2400, 1080), display_id=2)
    assert labels(PAGE, outer) == ["Inbox", "Send"]
    screen = parse_screen(dump(PAGE, outer), display=2)
    assert (screen.width, screen.height, screen.elements[1].text) == (2400, 1080, "Clock")


def test_roles():
    tabs = [node("View", (540 * n, 100, 540 * n + 540, 220), clickable=not n, selected=bool(n)) for n in (0, 1)]
    screen = view(node("LinearLayout", (0, 100, 1080, 220), "", *tabs), row("Wi-Fi", 300, switch(300, True)),
                  field("", 600), button("Go", 800)).screen  # fmt: skip
    assert [e.role for e in screen.elements[2:]] == ["tab", "tab", "item", "text", "switch", "field", "button"]


def test_a_password_is_masked_but_its_hint_is_not():
    screen = view(
        field("hunter2", 100, password=True, desc="hunter2"), field("PIN", 300, password=True, hint="PIN")
    ).screen
    assert [element.text for element in screen.elements[1:]] == ["•" * 7, "PIN"]
    assert "hunter2" not in repr(screen)


@pytest.mark.parametrize(
    "saved",
    [b"\xef\xbb\xbf" + dump(PAGE), b"\r\n" + dump(PAGE).replace(b"><", b">\r\n<"), dump(PAGE) + b"UI hierchary dumped"],
)
def test_a_dump_as_people_save_it(saved):
    assert parse_screen(saved).signature == parse_screen(dump(PAGE)).signature


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (b"", "not well-formed"),
        (dump(PAGE)[:-30], "not well-formed"),
        (b"<html></html>", "<hierarchy>"),
        (b'<!DOCTYPE h [<!ENTITY a "aaaa">]><hierarchy><node text="&a;"/></hierarchy>', "document type"),
        (b"<hierarchy>" + b"<node>" * (hierarchy.MAX_DEPTH + 1), "nested more than"),
        (b"<hierarchy>" + b"<node/>" * (hierarchy.MAX_NODES + 1), "more than 20,000 nodes"),
        (b" " * (hierarchy.MAX_BYTES + 1), "20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_dumps_are_refused_with_their_cause(xml, cause):
    with pytest.raises(DumpError, match=cause):
        parse_screen(xml)


def test_an_empty_dump_is_an_empty_screen():
    assert parse_screen(dump()).elements == parse_screen(dump(STATUS_BAR, NAVIGATION_BAR)).elements == []


def test_a_secure_screen_is_not_a_dark_theme_or_a_failed_capture():
    screen = parse_screen(dump(PAGE))
    assert is_secure(View(screen, picture(colour="black")))
    assert is_secure(View(screen, picture(("9:41", 30, 10), colour="black", shrink=2)))
    assert not is_secure(View(screen, picture(("Send", 60, 1220), colour="black")))
    assert not is_secure(View(screen, None))


boxes = st.tuples(*[st.integers(-100, 2500)] * 4)
nodes = st.recursive(
    st.builds(lambda box: node("EditText", box, "hunter2", password=True), boxes),
    lambda inner: st.builds(
        lambda kind, box, words, children, clickable: node(kind, box, words, *children, clickable=clickable),
        st.sampled_from(["TextView", "DrawerLayout", "Button"]), boxes, st.text("a<&\"'中 "),
        st.lists(inner, max_size=4), st.booleans(),
    ),
    max_leaves=12,
)  # fmt: skip
packages = st.sampled_from(["an.app", "other.app", SYSTEM, "a.keyboard"])
windows = st.builds(lambda inner, box, package: window(inner, box=box, package=package), nodes, boxes, packages)


@seed(3)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(windows, max_size=3))
def test_any_dump_gives_one_sound_screen_in_any_order(found):
    assert "hunter2" not in labels(*found)
    elements = parse_screen(dump(*found)).elements
    assert all(e.box.width >= 0 and e.box.height >= 0 and set(e.children) <= set(elements) for e in elements)


@seed(3)
@settings(max_examples=200, deadline=None, database=None)
@given(st.integers(0, len(dump(PAGE))), st.binary(max_size=8))
def test_a_damaged_dump_is_read_or_refused(position, noise):
    xml = dump(PAGE)
    try:
        assert len(parse_screen(xml[:position] + noise + xml[position + len(noise) :]).elements) <= 4
    except DumpError as error:
        assert "Take it again" in str(error)
