from ecoagent.agents import events as ev
from ecoagent.agents.privacy.screen.wording import BY_MODEL
from ecoagent.agents.request import Mark
from ecoagent.app.audit.export import Export
from ecoagent.app.audit.shareable import without_values
from ecoagent.app.cli import main
from support.stories import NAME, keep, request, started

LABELS = {
    "Save": "string/save in the app's package",
    "Open": "string/open in the app's package",
    "<b>Deals": BY_MODEL,
    NAME: "the operator shares this app's content",
}
TEXT = " | ".join(LABELS)


def events(sent=TEXT):
    released = ev.Placeholder(token="<TEXT_1>", value=NAME, reason="a row", origin="screen", released=True)
    described = ev.ScreenDescribed(frame="f0", text=TEXT, labels=LABELS)
    ended = ev.RunEnded(status="stopped", reason="")
    return [started(), ev.ValuesHidden(placeholders=[released]), described, request(sent), ended]


def test_the_audit_groups_the_labels_that_went_up_with_the_models_first(store, capsys):
    assert main(["audit", keep(store, events(TEXT.replace(NAME, "<PRIVATE_1>")))]) == 0
    printed = capsys.readouterr().out
    assert (
        "the model on this computer\n<b>Deals\n"
        "--- 2 labels let through. In the app's package\nSave (string/save) | Open (string/open)\n"
    ) in printed
    assert NAME not in printed


def test_the_default_export_keeps_labels_only_as_far_as_the_description(store):
    assert [*without_values(events())[2].labels] == ["Save", "Open", "<b>Deals"]
    assert without_values(events("Another screen"))[2].labels == {}
    report = Export(store, [keep(store, events())]).html()
    assert "1 by the model alone" in report and "<li>&lt;b&gt;Deals</li>" in report and NAME not in report


def test_a_secret_found_later_leaves_the_labels_and_the_marks(store, on_disk):
    marks = [Mark(word="Okonkwo"), Mark(word="Type")]
    run = keep(store, [started(f"Type {NAME}", marks=marks), *events()[1:]])
    store.forget(run, NAME, "<SECRET_1>")
    assert store.events(run)[0].marks == marks[1:] and b"Okonkwo" not in on_disk()
