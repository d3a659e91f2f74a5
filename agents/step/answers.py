"""Whether an answer stands: on values from the phone, of the kind that was asked for, or on its own checks."""

import re

from ..findings import Judgement, Result
from ..intent import AnswerKind, Intent
from ..perception.matching import phrase
from ..plans import Check
from ..privacy.vault.placeholders import PLACEHOLDER

NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
ON, OFF = r"on|enabled|active|已?开启?|已打开", r"off|disabled|inactive|已?关闭?"
SHAPES: dict[AnswerKind, str] = {
    "count": r"^\D{0,16}\d[\d,]*\D{0,16}$",
    "number": r"\d",
    "time": r"\d(?:[:：.]\d\d|\s?[ap]\.?m|[点时])|all.day|全天",
    "email": r"\S@\S",
    "state": rf"^\W*(?:{ON}|{OFF})\W*$",
}
NAMES: dict[AnswerKind, str] = {
    "count": "a count", "number": "a number", "time": "a time", "email": "an e-mail address", "state": "on or off",
}  # fmt: skip
YES, NO = re.compile(r"(?i)\W*(?:yes\b|是的)"), re.compile(r"(?i)\W*(?:no\b|不是|没有)")


def judge_answer(
    answer: str, values: list[str], checks: list[Check], task: str, intent: Intent, blind: bool = True
) -> Judgement:
    """`values` are those from the phone that the answer quotes. `checks` are its own, and have passed.

    `blind`: the planner wrote the answer without having seen those values.
    """
    labels = [label for check in checks if check.kind != "gone" for label in check.any]
    said = [label for label in labels if _shares_a_fact(label, answer)]
    states = [check.kind for check in checks if check.kind in ("on", "off")]
    grounds = [*values, *said, *states]

    known = {_plain(number) for text in (task, *values, *labels) for number in NUMBER.findall(text)}
    if any(_plain(number) not in known for number in NUMBER.findall(answer)):
        return Judgement(verdict="unsure", evidence="The answer has a number that was not read from the phone.")
    for kind in intent.answer_kinds & SHAPES.keys():
        if not any(re.search(SHAPES[kind], text, re.I) for text in grounds):
            verdict = "fail" if values and kind != "state" else "unsure"
            return Judgement(verdict=verdict, evidence=f"the task asks for {NAMES[kind]}, and no value read is one")
    if "state" in intent.answer_kinds and _contradicts(answer, grounds, task):
        return Judgement(verdict="fail", evidence="the answer says the opposite of the state that was found")
    is_a_guess = blind and "yes or no" in intent.answer_kinds and (YES.match(answer) or NO.match(answer))
    if values and not is_a_guess:
        return Judgement(verdict="pass", evidence="The answer quotes what the phone showed.")
    subject = phrase(task).terms[-1:]  # "…a note called Milk?" is about Milk, and not about notes
    asked = [phrase(label) for check in checks for label in check.any if phrase(task).contains(phrase(label))]
    is_about = any(len(label.terms) > 1 or label.terms == subject for label in asked)
    if states or (is_about if "yes or no" in intent.answer_kinds else _adds_to(task, said)):
        return Judgement(verdict="pass", evidence="The answer's own checks hold.")
    return Judgement(verdict="unsure", evidence="Nothing on the phone confirms this answer.")


def judge_computed(written: str, results: list[Result], task: str) -> Judgement:
    """For an answer that quotes results, or that a condition chose. `written` is the planner's own text."""
    given = {*map(_plain, NUMBER.findall(task))}
    if any(_plain(number) not in given for number in NUMBER.findall(PLACEHOLDER.sub("", written))):
        return Judgement(verdict="unsure", evidence="The answer has a number that was not read from the phone.")
    if doubt := next((result.doubt for result in results if result.doubt), None):
        return Judgement(verdict="unsure", evidence=f"The answer is in doubt, as {doubt}.")
    if not all(result.grounded for result in results):
        return Judgement(verdict="unsure", evidence="The answer's query reads nothing from the phone.")
    return Judgement(verdict="pass", evidence="The answer was worked out on this computer.")


def _plain(number: str) -> str:
    return re.sub(r"^0+(?=\d)|,|\.0+$", "", number)


def _shares_a_fact(label: str, answer: str) -> bool:
    numbers = {*map(_plain, NUMBER.findall(label))} & {*map(_plain, NUMBER.findall(answer))}
    return bool(numbers) or phrase(answer).contains(phrase(label))


def _adds_to(task: str, labels: list[str]) -> bool:
    """A label that the question itself has shows only that the right page is open."""
    return any(not phrase(task).contains(phrase(label)) for label in labels)


def _contradicts(answer: str, grounds: list[str], task: str) -> bool:
    def is_on(text: str) -> bool:
        return not re.search(rf"(?i)(?<![a-z])(?:{OFF})\W*$|关闭", text)

    found = {is_on(text) for text in grounds if re.search(SHAPES["state"], text, re.I)}
    says = [is_on(task) == bool(YES.match(answer))] if YES.match(answer) or NO.match(answer) else []
    if stated := re.search(rf"(?i)(not |n't |没有?|未)?(?<![a-z])(?:{ON}|{OFF})\W*$", answer):
        says += [is_on(stated[0]) != bool(stated[1])]
    return len(found) == 1 and any(state not in found for state in says)
