"""Runs told as events, for tests of the store and of what is drawn from it."""

import json
import time

from ecoagent.agents import events as ev
from ecoagent.agents.findings import Judgement, Location, Result, Row, Table
from ecoagent.agents.plans import Plan, Step
from ecoagent.device.screen import Box, Point
from ecoagent.device.screen.frame import Frame
from PIL import Image

NAME = "Zoë Okonkwo"
JPEG = Frame.of(Image.new("RGB", (108, 240), "teal")).data
SYSTEM = "You plan for a phone."


def plan(*targets):
    steps = [{"action": "tap", "target": target, "expect": f"{target} is open"} for target in targets]
    return Plan.model_validate({"thought": "Find the chat", "goals": [{"goal": "Write", "steps": steps}]})


def request(text, purpose="plan", **fields):
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": text}]
    body = json.dumps({"model": "planner-1", "messages": messages}, ensure_ascii=False)
    return ev.RequestSent(purpose=purpose, **{"destination": "https://cloud.example/v1", "body": body} | fields)


def reply(sent, content):
    body = json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]})
    return ev.ReplyReceived(request=sent.request, status=200, body=body, tokens=900, tokens_estimated=False)


def started(task="Text Mum", cloud_task="Text <PERSON_1>", **fields):
    return ev.RunStarted(task=task, cloud_task=cloud_task, serial="demo", mode="auto", planner="planner-1", **fields)


def screen(frame):
    return ev.ScreenSeen(frame=frame, jpeg=JPEG, width=1080, height=2400, package="org.example.chat")


def step(index, before, after, verdict):
    location = Location(evidence=f"a row says {NAME}", point=Point(540, 500), box=Box(0, 400, 1080, 600))
    return [
        ev.StepStarted(step=index, frame=before),
        ev.TargetSought(step=index, frame=before, location=location),
        ev.ActionStarted(step=index, action="tap", allowed_because="it is not a risky action"),
        screen(after),
        ev.StepJudged(step=index, frame=after, judgement=Judgement(verdict=verdict, evidence=f"the title is {NAME}")),
    ]


def story(task=f"Text {NAME}", ended_at=None):
    """A plan, a failed step, an approved replan and a success; one event every 0.1 s."""
    first, second = plan("the chat list"), plan("<PERSON_1>")
    asking, again = request("Task: Text <PERSON_1>\nScreen: Chats"), request("It failed.\nScreen: Search", "replan")
    question = ev.QuestionAsked(topic="replan", message="Run the new plan?", choices=["approve", "reject"])
    events = [
        started(task),
        ev.ValuesHidden(placeholders=[ev.Placeholder(token="<PERSON_1>", value=NAME, reason="a name", origin="task")]),
        screen("f0"),
        ev.ScreenDescribed(frame="f0", text="Screen: Chats"),
        asking,
        reply(asking, first.model_dump_json()),
        ev.PlanProposed(version=1, plan=first, author="planner"),
        ev.PlanAdopted(version=1),
        *step(0, "f0", "f1", "fail"),
        ev.ScreenDescribed(frame="f1", text="Screen: Search"),
        again,
        reply(again, second.model_dump_json()),
        ev.PlanProposed(version=2, plan=first.continued(1, second), author="planner", finished=1, failure="It failed."),
        question,
        ev.QuestionAnswered(question=question.question, choice="approve"),
        ev.PlanAdopted(version=2),
        *step(1, "f1", "f2", "pass"),
        ev.RunEnded(status="succeeded", reason="The last expectation holds."),
    ]
    end = ended_at or time.time()
    return [event.model_copy(update={"at": end - (len(events) - 1 - n) / 10}) for n, event in enumerate(events)]


def data_story(rows=12, items=3, done=3, mark=str, author="planner"):
    """A list is collected and added up, and `done` of an each's items are dealt with. Values go through `mark`."""
    cells = [[mark(f"Shop{n}"), mark(f"Note{n}"), f"-${n}.25"] for n in range(1, rows + 1)]
    listed = [Row(cells=own, title=own[0], amount=-n - 0.25, date="2027-02-11") for n, own in enumerate(cells, 1)]
    inner = [{"action": "tap", "target": "<ITEM_1>"}, {"action": "tap", "target": "Delete"}]
    steps = [
        {"action": "collect", "target": "the list", "as": "bills"},
        {"action": "compute", "sql": "select sum(amount) from bills", "text": "<VALUE_1>"},
        {"action": "home", "if": "select count(*) = 0 from bills"},
        {"action": "each", "sql": "select title from bills where amount < 0", "text": "<ITEM_1>", "steps": inner},
        {"action": "answer", "text": "It is <VALUE_1>", "if": "select count(*) > 0 from bills"},
    ]
    written = Plan.model_validate({"steps": steps})
    values = {f"<ITEM_{101 + at}>": cells[at][0] for at in range(items)}
    copies = [
        one.rewrite(lambda text, token=token: text.replace("<ITEM_1>", token)).model_copy(update={"item": item})
        for item, token in enumerate(values, 1)
        for one in written.steps[3].steps
    ]
    total = mark("Total")
    hidden = {"<VALUE_1>": total, **values}
    kept = [ev.Placeholder(token=token, value=value, reason="kept", origin="read") for token, value in hidden.items()]
    chosen = Result(columns=["title"], rows=[[one] for one in values.values()], sources=[*range(1, items + 1)])

    def taken(index, *events, evidence="", skipped=False):
        judgement = Judgement(verdict="pass", evidence=evidence)
        judged = ev.StepJudged(step=index, frame="f0", judgement=judgement, skipped=skipped)
        return [ev.StepStarted(step=index, frame="f0"), *events, judged]

    events = [
        started("Clear my bills", "Clear my bills"),
        ev.ValuesHidden(placeholders=kept),
        screen("f0"),
        ev.PlanProposed(version=1, plan=written, author=author),
        ev.PlanAdopted(version=1),
        *taken(0, ev.ListCollected(step=0, table=Table(name="bills", rows=listed, gap="its end kept loading"))),
        *taken(1, ev.Queried(step=1, result=Result(columns=["sum"], rows=[[total]], note=mark("Passed over")))),
        *taken(2, ev.Queried(step=2, result=Result(columns=["none"], rows=[[0]]), holds=False), skipped=True),
        *taken(
            3,
            ev.Queried(step=3, result=chosen.model_copy(update={"tables": ["bills"]})),
            ev.StepsAdded(step=3, steps=[*copies, Step(action="tally")], items=[*values]),
        ),
        *(event for at in range(2 * done) for event in taken(4 + at, evidence=cells[at // 2][0])),
    ]
    if done == items:
        last = 5 + 2 * items
        events += [*taken(last - 1), *taken(last, ev.Queried(step=last, result=Result(rows=[[1]]), holds=True))]
        events += [ev.RunEnded(status="succeeded", reason="", answer=f"It is {total}", data=total)]
    return events


def keep(store, events, owner=""):
    run_id = store.begin_run(owner)
    for event in events:
        store.record(run_id, event)
    return run_id
