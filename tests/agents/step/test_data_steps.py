import json
from dataclasses import replace

import pytest
from ecoagent.agents import events as ev
from ecoagent.agents.state import RunState
from ecoagent.agents.step.data import scanner
from ecoagent.app.audit.shareable import without_values
from support.apps import Rows, filler
from support.runs import Run, open_app, plan, step, tap

COLLECT = {"action": "collect", "target": "the list", "as": "rows"}
DELETE = [tap("<ITEM_1>", "item", shown="Delete"), tap("Delete", "button", gone="<ITEM_1>")]


def compute(sql, text="<VALUE_1>"):
    return {"action": "compute", "sql": sql, "text": text}


def each(sql, steps=DELETE):
    return {"action": "each", "sql": sql, "text": "<ITEM_1>", "steps": steps}


def answer(text, condition=None):
    return {"action": "answer", "text": text, "if": condition}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch, impatient):
    monkeypatch.setattr(scanner, "LATE_ROWS", 0)
    monkeypatch.setattr("ecoagent.device.driver.settle.CHANGE_WAIT", 0)


@pytest.fixture
def wallet(phone):
    phone.data.wallet.transactions = phone.data.wallet.transactions[:22]
    return phone.data.wallet


def test_a_sum_is_worked_out_and_neither_the_cloud_nor_the_default_export_gets_an_amount(hub, wallet, provider):
    merchant = wallet.transactions[9].merchant
    total = sum(one.cents for one in wallet.transactions if one.merchant == merchant) / 100
    query = "select sum(amount) from rows where text like '%' || :TEXT_1 || '%'"
    provider.will(plan(open_app("Wallet"), COLLECT, step("look")))
    provider.will(plan(compute(query), answer("<VALUE_1>")))
    run = Run.start(hub, f'How much did I spend at "{merchant}" in Wallet?')
    ended = run.end().ended

    assert (ended.status, ended.data) == ("succeeded", total)
    sent = provider.requests[-1].messages[-1]["content"]
    assert "Table rows has n, text, title" in sent
    exported = json.dumps([event.model_dump() for event in without_values(run.session.events)], default=str)
    amounts = {f"{abs(one.cents) / 100:,.2f}" for one in wallet.transactions} | {merchant}
    assert not [value for value in amounts if value in sent or f"${value}" in exported or merchant in exported]


def test_each_rows_own_page_gives_a_detail(hub, wallet):
    wallet.transactions = wallet.transactions[7:11]
    steps = open_app("Wallet"), COLLECT | {"details": {"code": "Reference"}}, compute("select code from rows")
    ended = Run.start(hub, "What are the references?", plan=plan(*steps, answer("<VALUE_1>"))).end().ended
    assert (ended.status, ended.data) == ("succeeded", [one.reference for one in wallet.transactions])


def test_each_takes_the_very_rows_that_its_query_chose_and_asks_once(hub, wallet):
    for place, cents in ((1, -70000), (3, -500), (8, -90000), (9, -90000), (21, -60000)):
        wallet.transactions[place] = replace(wallet.transactions[place], merchant="Oxbow Deli", cents=cents)
    stay = [one for one in wallet.transactions if not (one.merchant == "Oxbow Deli" and one.cents < -50000)]
    steps = [tap("<ITEM_1>", "item", shown="Reference"), tap("Delete", shown="Cancel"), tap("Delete", gone="<ITEM_1>")]
    chosen = each("select title from rows where title like 'Oxbow%' and amount < -500", steps)
    run = Run.start(hub, "Delete all the large ones", plan=plan(open_app("Wallet"), COLLECT, chosen))

    question = run.answer("risky")
    assert "for all 4 items" in question.message
    assert [line.split(" | ")[0] for line in question.detail.splitlines()] == ["Oxbow Deli"] * 4
    ended = run.end().ended
    assert (ended.status, wallet.transactions) == ("succeeded", stay), ended.reason


def test_delete_all_reaches_every_row_and_is_not_bound_by_the_limit_of_steps(hub):
    hub.configure(max_steps=5)
    app = Rows(rows=filler(11))
    state = app.start(hub, "Delete all my volumes", COLLECT, each("select text from rows")).end()
    assert (state.status, app.rows) == ("succeeded", [])


def test_a_condition_chooses_the_branch_and_the_answer(hub):
    many = "select count(*) > 3 from rows"
    steps = COLLECT, answer("Yes", many), answer("No", f"select not ({many})")
    ends = [Rows(rows=filler(count)).start(hub, "Are there many?", *steps).end().ended for count in (4, 3)]
    assert [(ended.status, ended.answer) for ended in ends] == [("succeeded", "Yes"), ("succeeded", "No")]

    app = Rows(rows=filler(3))
    state = app.start(hub, "If there are many, delete one", COLLECT, tap("Volume 1") | {"if": many}).end()
    assert (state.status, app.taps) == ("succeeded", [])


def test_an_invented_result_proves_nothing(hub):
    state = Rows(rows=filler(3)).start(hub, "How many are there?", compute("select 7"), answer("<VALUE_1>")).end()
    assert state.status == "unverified"


def test_a_blind_query_for_a_word_that_no_row_has_goes_back_to_the_planner(hub, provider):
    guess = compute("select count(*) from rows where text like '%Finished%'")
    provider.will(plan(COLLECT, guess, answer("<VALUE_1>")))
    provider.will(plan(guess, answer("<VALUE_1>")))
    state = Rows(rows=filler(3)).start(hub, "How many are finished?").end()
    assert "no row has '%Finished%'" in provider.requests[1].messages[-1]["content"]
    assert (state.status, state.ended.data) == ("succeeded", 0)


class Stubborn(Rows):
    """Volume 2 has no Delete button, and opening Volume 0 makes Volume 3 vanish."""

    def page(self):
        return [self.opened, *[]] if self.opened == "Volume 2" else super().page()

    def tapped(self, label):
        self.rows = [row for row in self.rows if not (label == "Volume 0" and row[0] == "Volume 4")]
        super().tapped(label)

    def dump(self):
        screen = super().dump()
        screen.dialog = self.opened == "Volume 2"
        return screen

    def pressed(self, key):
        self.opened = None


def test_a_failed_item_and_a_vanished_one_do_not_stop_the_rest_and_the_run_does_not_succeed(hub):
    hub.configure(base_url=None)
    app = Stubborn(rows=filler(6))
    state = app.start(hub, "Delete all my volumes", COLLECT, each("select title from rows")).end()
    assert [title for title, _ in app.rows] == ["Volume 2"]
    assert (state.status, "the other items are done, but not" in state.ended.reason) == ("failed", True)


def test_after_a_replan_no_item_is_done_twice(hub, provider):
    app = Rows(rows=filler(3), deletes=False)
    provider.will(plan(COLLECT, each("select title from rows")))
    provider.will(plan(each("select text from rows", [DELETE[0], tap("Delete", "button", shown="Library")])))
    state = app.start(hub, "Delete all my volumes").end()
    assert app.taps == ["Volume 0", "Delete", "Volume 1", "Delete", "Volume 2", "Delete"]
    assert state.status == "unverified"


def test_a_paused_each_goes_on_and_its_record_reads_back_the_same(hub):
    app = Rows(rows=filler(3))
    run = app.start(hub, "Delete all my volumes", COLLECT, each("select title from rows"), attended=True)
    run.until(ev.StepJudged, step=3)
    run.session.pause()
    run.session.resume()
    state = run.end()
    assert (state.status, app.taps.count("Delete")) == ("succeeded", 3)
    assert RunState.of(hub.store.events(run.session.id)).plan == state.plan


def test_a_routine_keeps_the_each_and_not_its_items(hub, provider):
    provider.will(plan(COLLECT, each("select title from rows")))
    for count in (2, 3):
        app = Rows(rows=filler(count))
        assert (app.start(hub, "Delete all my volumes").end().status, app.rows) == ("succeeded", [])
    assert len(provider.requests) == 1


def test_an_item_that_failed_stays_open_whatever_a_later_each_finds(hub, provider):
    provider.will(plan(COLLECT, each("select title from rows")))
    provider.will(plan(each("select title from rows where n > 99")))
    assert Stubborn(rows=filler(4)).start(hub, "Delete all my volumes").end().status == "unverified"
