from ecoagent.agents.events import Placeholder
from ecoagent.agents.plan import Plan
from ecoagent.app.console.diff import branches
from ecoagent.app.console.render import filled, marked

KNOWN = {
    "<PERSON_1>": Placeholder(token="<PERSON_1>", value="Ada <b>King", reason='a "name"', origin="task"),
    "<SECRET_1>": Placeholder(token="<SECRET_1>", value=None, reason="a password", origin="task"),
}


def taps(*goals):
    steps = [[{"action": "tap", "target": letter} for letter in letters] for letters in goals]
    return Plan.model_validate({"goals": [{"steps": each} for each in steps]})


def rows(tree):
    return [[(row.step.target.say, row.change) for row in branch.rows] for branch in tree]


def test_placeholders_are_marked_and_the_rest_is_escaped():
    html = marked("<i> <PERSON_1:first> <EMAIL_9>", KNOWN)
    assert html == '&lt;i&gt; <mark title="a &#34;name&#34;">&lt;PERSON_1:first&gt;</mark> &lt;EMAIL_9&gt;'


def test_values_are_filled_in_as_text_but_never_secrets():
    html = filled("<PERSON_1>, <PERSON_1:first>, <SECRET_1>", KNOWN)
    assert "<b>" not in html and html.striptags() == "Ada <b>King, Ada, <SECRET_1>"


def test_a_diff_leaves_finished_steps_alone_and_keeps_dropped_ones_in_place():
    assert rows(branches(taps("ab", "xd"), taps("abcde"), finished=2)) == [
        [("a", None), ("b", None)],
        [("c", "removed"), ("x", "added"), ("d", "kept"), ("e", "removed")],
    ]
    assert rows(branches(taps("a"), taps("ab"), finished=1)) == [[("a", None), ("b", "removed")]]
