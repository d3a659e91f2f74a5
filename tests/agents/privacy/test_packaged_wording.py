import pytest
from ecoagent.agents.perception.executor import Executor
from ecoagent.agents.privacy import Privacy
from ecoagent.device.android import AndroidPhone
from ecoagent.device.packages import read_package
from ecoagent.device.screen.frame import View
from support.dumps import button, field, icon, node, row, text, view
from support.hand import Hand
from support.packages import apk, table
from support.runs import plan

STRINGS = [
    "Einstellungen", "Archiv", "Papierkorb", "Zwitscherkasten", "„%s“ löschen?", "%s und %s", "Notizen",
    "加入会议", "OK", "ミュート", "%d Einträge", "Heute",
]  # fmt: skip


@pytest.fixture(scope="module")
def strings(tmp_path_factory):
    path = tmp_path_factory.mktemp("package") / "base.apk"
    path.write_bytes(apk(table({"": {f"string/s{n}": words for n, words in enumerate(STRINGS)}})))
    return read_package(path)


@pytest.fixture
def privacy(strings):
    privacy = Privacy(["Papierkorb"])
    privacy.strings_of = lambda package: strings
    return privacy


def listed(*rows):
    return node(
        "RecyclerView", (0, 300, 1080, 2000), "", *(row(t, 300 + 200 * n, *more) for n, (t, *more) in enumerate(rows))
    )


def test_a_string_of_the_package_goes_up_with_its_reason_and_all_else_is_the_owners(privacy):
    shown = view(
        text("Account settings", 100),
        button("Zwitscherkasten", 600),
        button("ミュート", 800),
        text("„Kur“ löschen?", 1000),
    )
    description = privacy.describe(shown)
    assert description.text.splitlines()[1:] == [
        "Title: <TEXT_1>",
        "@1 Zwitscherkasten",
        "@2 ミュート",
        "„<TEXT_2>“ löschen?",
    ]
    assert description.labels["Zwitscherkasten"] == "string/s3 in the app's package"
    assert privacy.vault.fill("<TEXT_2>") == "Kur"


@pytest.mark.parametrize("others", [["Arzt anrufen", "Miete"], ["Tom und Jerry", "Brot und Milch"]])
def test_a_row_that_equals_a_string_stays_hidden_among_content(privacy, others):
    assert (
        "Einstellungen" not in privacy.describe(view(listed(*([title] for title in ["Einstellungen", *others])))).text
    )


def test_a_menu_is_readable_though_one_row_is_the_owners(privacy):
    description = privacy.describe(view(listed(["Einstellungen"], ["Archiv"], ["Notizen"], ["Ulla Brandt"]))).text
    assert description.splitlines()[2:] == [" @1 Einstellungen", " @2 Archiv", " @3 Notizen", " @4 <TEXT_1>"]


def test_a_chat_says_who_wrote_and_never_what(privacy):
    bubbles = node("RecyclerView", (0, 300, 1080, 2200), "", text("OK", 400), text("Archiv", 600, left=540))
    description = privacy.describe(view(bubbles, field("", 2250, hint="Notizen"), icon("", 2250, 940))).text
    assert " received: <TEXT_1>\n sent: <TEXT_2>" in description


def test_no_value_is_masked_inside_a_word_of_the_apps_but_a_private_word_is(privacy):
    privacy.vault.hide("会议", "TEXT", "", "task")
    description = privacy.describe(view(button("加入会议", 600), button("Papierkorb", 800))).text
    assert privacy.vault.mask(description).endswith("@1 加入会议\n@2 <PRIVATE_1> (middle-left)")


def test_a_web_view_falls_back_to_the_model(privacy):
    page = node("WebView", (0, 300, 1080, 2000), "", text("Privacy policy", 400), text("Ulla Brandt", 600))
    assert privacy.describe(view(page)).text.endswith("Privacy policy\n<TEXT_1>")


def test_a_handle_finds_its_own_control_and_no_other_in_its_place(privacy):
    def notes(*titles):
        return view(
            listed(*([title, icon("", 320 + 200 * n, 900)] for n, title in enumerate(titles))), icon("", 100, 900)
        )

    assert " @3 <TEXT_2> | @4 (icon)" in privacy.describe(notes("Miete", "Kur")).text
    in_row, corner = privacy.receive(plan(*({"action": "tap", "target": at} for at in ("@4", "@5")))).steps

    def point(step, shown):
        return Executor().locate(step.target.rewrite(privacy.vault.fill), shown).point

    assert (point(in_row, notes("Miete", "Kur")), point(corner, notes("Miete"))) == ((960, 580), (960, 160))
    assert point(in_row, notes("Kur", "Miete")) in (None, (960, 380))
    assert point(corner, view(icon("", 100, 700))) is None


@pytest.mark.parametrize(("language", "label"), [("de", "Kontakte"), ("zh", "通讯录")])
def test_the_demo_phone_is_read_by_its_packages_in_any_language(server, tmp_path, language, label):
    demo, privacy = server.add(language=language), Privacy()
    privacy.attach(phone := AndroidPhone(server.address, demo.serial, cache=tmp_path))
    Hand.on(demo).open(label)
    description = privacy.describe(View(phone.dump()))
    phone.close()
    assert len(description.labels) > 2
    assert all("package" in why for why in description.labels.values())
    assert not [value for value in demo.data.personal_values() if value in description.text]


def test_a_count_under_a_row_and_a_notice_between_messages_are_the_apps(privacy):
    rows = ["Kur", text("14 Einträge", 400)], ["Miete", text("Arzt", 600)], ["3 Einträge", text("Brot", 800)]
    folders = privacy.describe(view(listed(*rows))).text
    assert (folders.count("Einträge"), "14" in folders) == (1, False)
    today = node("TextView", (440, 320, 640, 380), "Heute")
    bubbles = node("RecyclerView", (0, 300, 1080, 2200), "", today, text("OK", 400), text("Archiv", 600, left=540))
    chat = privacy.describe(view(bubbles, field("", 2250, hint="Notizen"), icon("", 2250, 940))).text
    assert ("Heute" in chat, "OK" in chat) == (True, False)
