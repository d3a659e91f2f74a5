"""How the steps over data are drawn, from events alone."""

import re
from html import unescape

import pytest
from ecoagent.agents import events as ev
from ecoagent.agents.findings import Judgement, Row, Table
from ecoagent.agents.plans import Plan, Step
from ecoagent.agents.state import RunState
from ecoagent.app.console.grids import answer_parts, table_columns
from ecoagent.app.console.progress import progress
from ecoagent.app.console.render import TEMPLATES
from ecoagent.app.runs.step_words import in_words
from support.stories import data_story


def tree(state, *versions, folds=None):
    return str(TEMPLATES.get_template("parts.html").module.plan_tree(state, *versions, folds=folds or {}))


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("select printf('%.2f', -sum(amount)) from bills where amount < 0", "add up “amount” in some rows of “bills”"),
        ("select count(*) from bills -- where from", "count the rows of “bills”"),
        ("select title, date from bills order by amount limit 3", "look up “title”, “date” in some rows of “bills”"),
        ("select sum(amount) / count(*) from bills", "work out a result from “bills”"),
        ("select heading, max(amount) from bills group by 1", "work out a result from “bills”"),
        ("with big as (select * from bills) select sum(amount) from big", "work out a result from “bills”"),
        ("select date('now', 'from here')", "work out a result"),
    ],
)
def test_only_a_plain_query_is_named_for_what_it_does(sql, said):
    assert in_words(Step(action="compute", sql=sql, text="<VALUE_1>")) == said


def test_a_table_has_only_its_filled_columns():
    rent = Row(cells=["Rent", "-$1,200.50"], title="Rent", amount=-1200.5, number=-1200.5, checked=False)
    rows = [rent, Row(cells=["Tea"], title="Tea")]
    assert {column.name: column.cells for column in table_columns(Table(name="bills", rows=rows))} == {
        "n": ["1", "2"],
        "title": ["Rent", "Tea"],
        "amount": ["-1200.50", "–"],
        "checked": ["no", "–"],
        "c2": ["-$1,200.50", "–"],
    }


def test_the_tree_is_no_larger_for_2000_rows_and_200_items_and_the_current_item_is_open():
    small, large = (RunState.of(data_story(*sizes)) for sizes in ((20, 20, 10), (2000, 200, 100)))
    assert len(tree(large)) < 1.05 * len(tree(small))
    shown = words(tree(large))
    for part in (
        "bills 2,000 rows kept on this computer",
        "This may not be the whole list: its end kept loading.",
        "Total kept on this computer Passed over",
        "It did not hold, so the step was not needed.",
        "100 of 200 done",
        "⋮ 97 done",
        "101 Shop101 · Note101 · -$101.25 ▸ now 205 tap Shop101 206 tap Delete 102 Shop102",
    ):
        assert part in shown
    unfolded = words(tree(large, folds={"items 3": True, "<ITEM_101>": True, "<ITEM_201>": False}))
    assert "200 Shop200" in unfolded and "tap Shop1 " in unfolded and "tap Shop101" not in unfolded


def test_a_replan_in_the_middle_of_an_each_shows_what_became_of_its_items():
    failed = ev.StepJudged(step=6, frame="f0", judgement=Judgement(verdict="fail", evidence="no such row"))
    state = RunState.of([*data_story(done=1), ev.StepStarted(step=6, frame="f0"), failed])
    proposal = state.proposing(state.plan.continued(7, Plan.model_validate({"steps": [{"action": "back"}]})), "planner")
    assert [item.state for item in progress(state, 3).items] == ["done", "failed", "to do"]
    assert [item.state for item in progress(state, 3, proposal).items] == ["done", "failed", "dropped"]
    html = tree(state, proposal, state.plan)
    assert "no such row" in html and html.count("− dropped") == 1  # the answer, and no row for each copy


def test_an_answers_words_stand_around_its_list():
    parts = answer_parts(ev.RunEnded(status="succeeded", reason="", answer="Due: a, b. (A note.)", data=["a", "b"]))
    assert (parts.before, parts.result.rows, parts.after) == ("Due:", [["a"], ["b"]], "(A note.)")
    parts = answer_parts(ev.RunEnded(status="succeeded", reason="", answer="a | 1.5", data=[{"x": "a", "y": 1.5}]))
    assert (parts.before, parts.result.columns) == ("", ["x", "y"])


def test_a_step_shows_the_value_that_its_placeholder_had_then():
    state = RunState.of(data_story())
    state.apply(ev.ValuesHidden(placeholders=[state.placeholders["<VALUE_1>"].model_copy(update={"value": "Later"})]))
    assert "answer It is Total" in words(tree(state))
