import pytest
from ecoagent.agents.perception.observer import Observer, reads_back
from ecoagent.agents.plans import Expectation, Target
from ecoagent.device.screen import Point
from ecoagent.device.screen.frame import View
from ecoagent.device.screen.hierarchy import parse_screen
from support.dumps import button, dump, field, node, row, switch, text, view, window

TABS = [
    node("TextView", (540 * n, 2200, 540 * n + 540, 2340), name, clickable=True, selected=not n)
    for n, name in enumerate(["Places", "Timers"])
]
CLOCKS = view(
    text("World clock", 120), field("Lima", 250, hint="Search cities"),
    *(row(city, 400 + 180 * n, text(zone, 430 + 180 * n, 700, 300))
      for n, (city, zone) in enumerate([("Oslo", "GMT+1"), ("Cairo", "GMT+2"), ("Storage", "14.7 GB")])),
    row("Snooze", 1000, switch(1000, True)), row("蓝牙", 1180, switch(1180, False)), text("No recent searches", 1500),
    node("RadioButton", (40, 1700, 400, 1800), "Large", checkable=True),
    node("LinearLayout", (0, 2200, 1080, 2340), "", *TABS),
)  # fmt: skip


def expect(say, **checks):
    listed = [{"is": kind.rstrip("_"), "any": labels} for kind, labels in checks.items()]
    return Expectation.model_validate({"say": say, "checks": listed})


@pytest.mark.parametrize(
    ("expectation", "verdict"),
    [
        (expect("Cities", shown=["Paris", "oslo"], gone=["Cancel"], field=[]), "pass"),
        (expect("Seven", shown=["7"]), "fail"),
        (expect("History", shown=["Recent searches"]), "fail"),
        (expect("Oslo went", gone=["Oslo"]), "fail"),
        (expect("Typed", field=["Lima"]), "pass"),
        (expect("Typed", field=["Lim"]), "fail"),
        (expect("States", on=["Snooze"], off=["蓝牙"], selected=["Places"]), "pass"),
        (expect("States", off=["Snooze"]), "fail"),
        (expect("States", selected=["Timers"]), "fail"),
        (expect("No switch", on=["World clock"]), "unsure"),
        (expect("Lima is there", shown=["Lima"]), "fail"),
        (expect("The search box has Lima", shown=["Lima"]), "pass"),
        (expect("Oslo is at GMT+1", shown=["Oslo"], shown_=["GMT+1"]), "pass"),
        (expect("Oslo is at GMT+2", shown=["Oslo"], shown_=["GMT+2"]), "fail"),
        (expect("The first result is Cairo", shown=["Cairo"]), "fail"),
        (expect("The size is set to Large", shown=["Large"]), "fail"),
        (expect("The Storage page is open", shown=["Storage"]), "fail"),
        (expect("The World clock page is open"), "pass"),
        (expect("The Storage page is open"), "fail"),
        (expect("The Bluetooth page is open"), "fail"),
        (expect("world clock settings are shown"), "pass"),
        (expect("已进入World clock页面"), "pass"),
        (expect("The Timers tab is open"), "fail"),
        (expect("The Example app is open"), "pass"),
        (expect("the contact cairo is in the list"), "pass"),
        (expect("The note Milk is in the list"), "fail"),
        (expect("Lima is in the list"), "fail"),
        (expect("Clock is in the list"), "unsure"),
        (expect("Milk is not in the list"), "pass"),
        (expect("蓝牙在列表中"), "pass"),
        (expect("列表中出现了牛奶"), "fail"),
        (expect("Oslo is set to GMT+1"), "pass"),
        (expect("The size is set to Large"), "fail"),
        (expect("The search field is empty"), "fail"),
        (expect("There are no recent searches"), "pass"),
        (expect("The keyboard is up"), "fail"),
        (expect("Snooze has been turned off"), "fail"),
        (expect("Nine cities are listed", shown=["Oslo"]), "unsure"),
        (expect('"Cairo" is listed'), "pass"),
        (expect('"Paris" is listed'), "fail"),
        (expect("Oslo is no longer shown"), "fail"),
        (expect("The search field contains Lima"), "pass"),
        (expect("Snooze is on and the Places tab is selected"), "pass"),
        (expect("The Snooze switch is turned off"), "fail"),
        (expect("Oslo is not the home city"), "unsure"),
        (expect("Cairo has a sunny icon"), "unsure"),
        (expect("蓝牙已关闭"), "pass"),
        (expect("蓝牙已开启"), "fail"),
        (expect("搜索框里显示“北京”"), "fail"),
    ],
    ids=lambda value: getattr(value, "say", value),
)
def test_one_screen(expectation, verdict):
    judged = Observer().judge(expectation, CLOCKS)
    assert judged.verdict == verdict, judged.evidence


def test_a_failure_names_its_check():
    assert Observer().judge(expect("Both", shown=["Oslo"], gone=["Cairo"]), CLOCKS).failed_check == 1


def test_a_draft_is_not_a_saved_item():
    editor = view(text("New note", 120), field("Milk", 300, hint="Title"))
    assert Observer().judge(expect("Milk is saved in the list", shown=["Milk"]), editor).verdict == "fail"


def test_on_an_unchanged_screen_only_a_state_proves_anything():
    assert Observer().judge(expect("Listed", shown=["Oslo"]), CLOCKS, before=CLOCKS).verdict == "unsure"
    assert Observer().judge(expect("Listed", shown=["Paris"]), CLOCKS, before=CLOCKS).verdict == "fail"
    assert Observer().judge(expect("Snooze is on"), CLOCKS, before=CLOCKS).verdict == "pass"


@pytest.mark.parametrize(
    ("expectation", "holds"),
    [
        (expect("On", on=["Snooze"]), True),
        (expect("Off", off=["Snooze"]), False),
        (expect("Typed", field=["Lima"]), True),
        (expect("Any field", field=[]), False),
        (expect("Shown", shown=["Oslo"]), False),
    ],
)
def test_already_holds(expectation, holds):
    assert Observer().already_holds(expectation, CLOCKS) is holds


def test_the_next_target_settles_doubt_only_if_it_is_new():
    before, vague = view(text("Home", 120), button("Open", 400)), expect("Things look different")

    def verdict(expectation, following):
        return Observer().judge(expectation, CLOCKS, before, Target(say=following)).verdict

    assert verdict(vague, "Cairo") == "pass"
    assert verdict(vague, "Paris") == "unsure"
    assert verdict(expect("Cities are offered", shown=["Pick a city", "Choose"]), "Cairo") == "unsure"
    assert verdict(expect("Paris was added", shown=["Paris"]), "Cairo") == "fail"
    assert verdict(expect("Off", off=["Snooze"]), "Cairo") == "fail"
    before = view(text("Home", 120), button("Cairo", 400))
    assert verdict(vague, "Cairo") == "unsure"


@pytest.mark.parametrize(
    ("typed", "shown", "more", "verdict"),
    [
        ("Café 北京", "Café 北京", {}, "pass"),
        ("Hi 🙂", "Hi ..", {}, "pass"),
        ("5550100199", "(555) 010-0199", {}, "pass"),
        ("12000", "12,000", {}, "pass"),
        ("12.50", "1250", {}, "fail"),
        ("-1250", "1250", {}, "fail"),
        ("hi", "hihi", {}, "fail"),
        ("Milk", "Title", {"hint": "Title"}, "fail"),
        ("", "Title", {"hint": "Title"}, "pass"),
        ("", "Milk", {"hint": "Title"}, "fail"),
        ("", "Title", {}, "unsure"),
        ("hunter2", "hunter2", {"password": True}, "unsure"),
        ("hunter2", "", {"password": True}, "fail"),
    ],
)
def test_read_back(typed, shown, more, verdict):
    assert reads_back(typed, view(field(shown, 300, focused=True, **more)), Point(100, 350)).verdict == verdict


def test_text_that_went_into_another_field_does_not_read_back():
    form = view(field("Milk", 300, focused=True), field("", 500))
    assert reads_back("Milk", form, Point(100, 550)).verdict == "fail"


def test_a_dialog_does_not_make_the_page_behind_it_gone():
    question = window(text("Delete note?", 1000), button("Cancel", 1200), box=(30, 950, 1050, 1400))
    covered = View(parse_screen(dump(window(row("Milk", 300)), question)))
    assert Observer().judge(expect("Deleted", gone=["Milk"]), covered).verdict == "unsure"


@pytest.mark.parametrize(
    ("words", "is_open"), [("The dialog is gone", False), ("对话框已关闭", False), ("The delete dialog appears", True)]
)
def test_a_dialog_is_known_by_its_window(words, is_open):
    question = window(text("Delete note?", 1000), button("Cancel", 1200), box=(30, 950, 1050, 1400))
    covered = View(parse_screen(dump(window(row("Milk", 300)), question)))
    verdicts = [Observer().judge(expect(words), screen).verdict for screen in (covered, CLOCKS)]
    assert verdicts[not is_open] == "pass"
    assert verdicts[is_open] != "pass"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("A search bar is ready for a city to be looked up", "pass"),
        ("A dialog with a list of ringtones pops up", "fail"),
        ("A search bar is ready for Paris to be looked up", "unsure"),
        ("The search for a city was saved", "unsure"),
    ],
)
def test_a_description_is_estimated_last_but_never_a_name_or_an_outcome(words, verdict):
    page = view(text("Find a city", 120), field("", 250, hint="Search cities"))
    assert Observer().judge(expect(words), page, use_model=False).verdict == "unsure"
    assert Observer().judge(expect(words), page).verdict == verdict


def test_text_that_stayed_in_its_field_shows_nothing():
    before = view(text("Ben", 120), field("on my way", 2000))
    after = view(text("Ben", 120), text("Try again", 1800), field("on my way", 2000))
    assert Observer().judge(expect("The reply is shown", shown=["on my way"]), after, before).verdict == "fail"
    assert Observer().judge(expect("The box keeps it", shown=["on my way"]), after, before).verdict == "pass"


def test_a_page_may_have_another_heading_if_the_next_target_is_there():
    before = view(text("Home", 120), button("Open", 400))
    assert Observer().judge(expect("The Zones page is open"), CLOCKS, before, Target(say="Cairo")).verdict == "pass"


def test_neither_an_empty_lists_id_nor_a_value_without_its_punctuation_is_evidence():
    results = node("RecyclerView", (0, 500, 1080, 900), id="search_result_list")
    page = view(text("Find a podcast", 120), field("Example org feeds", 250), results)
    assert Observer().judge(expect("Found", shown=["search_result_list"]), page).verdict == "fail"
    assert Observer().judge(expect("Typed", field=["example.org"]), page).verdict == "fail"
