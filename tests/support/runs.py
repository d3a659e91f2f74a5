"""Short ways to write plans and to drive a run on a demo phone."""

from ecoagent.agents import events as ev
from ecoagent.agents.plans import Plan
from ecoagent.agents.request import RunRequest


def expect(**checks):
    listed = [{"is": kind, "any": [labels] if isinstance(labels, str) else labels} for kind, labels in checks.items()]
    return {"expect": {"say": "The next screen is as planned", "checks": listed}} if checks else {}


def step(action, label=None, text=None, role=None, **checks):
    target = {"target": {"say": label, "labels": [label], "role": role}} if label else {}
    return {"action": action, "text": text, **target, **expect(**checks)}


def tap(label, role=None, **checks):
    return step("tap", label, role=role, **checks)


def type_in(label, text, **checks):
    return step("type", label, text, "field", **checks)


def open_app(name, **checks):
    return step("open_app", text=name, **checks)


def plan(*steps):
    return Plan.model_validate({"goals": [{"goal": "Do the task", "steps": list(steps)}]})


TO_DISPLAY = (open_app("Settings", shown="Battery"), tap("Display", shown="Dark theme"))
DARK_THEME = (*TO_DISPLAY, tap("Dark theme", "switch", on="Dark theme"))


def texting(name, words):
    return (
        open_app("Messages", shown="Start chat"),
        tap("Start chat", field=[]),
        type_in("Type a name", name),
        tap(name, "item", shown="Send SMS"),
        type_in("Text message", words),
        tap("Send SMS", shown=words),
    )


class Run:
    """A session whose events are read one stretch at a time."""

    def __init__(self, session):
        self.session, self._events = session, session.follow()

    @classmethod
    def start(cls, hub, task="Turn on the dark theme", mode="auto", **request):
        return cls(hub.start(hub.demo_station(), RunRequest(task=task, mode=mode, **request)))

    def until(self, kind, **fields):
        for event in self._events:
            if isinstance(event, kind) and all(getattr(event, name) == value for name, value in fields.items()):
                return event
            assert not isinstance(event, ev.QuestionAsked), f"an unexpected question: {event.message}"
        raise AssertionError(f"no {kind.__name__} came before the end: {self.session.snapshot().ended}")

    def question(self, topic):
        return self.until(ev.QuestionAsked, topic=topic)

    def answer(self, topic, choice="approve", **more):
        question = self.question(topic)
        self.session.decide(ev.Decision(question=question.question, choice=choice, **more))
        return question

    def end(self):
        self.until(ev.RunEnded)
        self.session.join()
        return self.session.snapshot()

    def all(self, kind):
        return [event for event in self.session.events if isinstance(event, kind)]
