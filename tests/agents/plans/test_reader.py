import json
import re

import pytest
from ecoagent.agents.plans import MAX_STEPS, Plan
from ecoagent.agents.plans.reader import MAX_SIZE, PlanError, read_plan, read_plan_file, read_routine_file
from hypothesis import given, settings
from hypothesis import strategies as st

DATA = {
    "thought": "Notes has a button for it",
    "goals": [
        {"goal": "Open it", "steps": [{"action": "open_app", "text": "Notes", "expect": {"say": "Notes is open"}}]},
        {
            "goal": "Write",
            "steps": [
                {"action": "tap", "target": {"say": "the new note button", "labels": ["New"], "side": "bottom-right"}},
                {"action": "type", "text": "Café 买牛奶 ,] } ``` // /* <PERSON_1>"},
            ],
        },
    ],
}
PLAN = Plan.model_validate(DATA)
TEXT = json.dumps(DATA, indent=2, ensure_ascii=False)
DRAFT = '{"goals": [{"steps": [{"action": "home"}]}]}'
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)


def refusal(text):
    with pytest.raises(PlanError) as caught:
        read_plan(text)
    return str(caught.value)


WRAPPERS = [
    "PLAN",
    "```json\nPLAN\n```",
    "```JSON\r\nPLAN\r\n```",
    "```\nPLAN",
    'Here\'s the plan:\nPLAN\nLet me know if it "works".',
    "Use {name} and { or } as you like [1]. PLAN Then {done}.",
    'A step is like {"action": "tap"} and a plan like {"goals": [...]}.\nPLAN\nThe form is {"goals": [...]}',
    f"<think>Perhaps {DRAFT}? No.</think>\nPLAN",
    f"<THINKING>{DRAFT}</THINKING>PLAN",
    f"No opening tag. {DRAFT}\n</think>\nPLAN",
    'A draft {"goals": [{"steps": [ and no more\n</think>\nPLAN',
    "PLAN</think>",
    "<answer>PLAN</answer></tool_call>",
    "PLAN\nOnce more:\nPLAN",
    '{"plan": PLAN}',
    "\ufeff\n\nPLAN\n\n",
]


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_wrappers_are_read_through(wrapper):
    assert read_plan(wrapper.replace("PLAN", TEXT)) == PLAN


def test_trailing_commas_and_comments_go_but_not_from_strings():
    untidy = re.sub(r'(["\]}])(\n *[\]}])', r"\1, // done\2", TEXT).replace('"goals"', '/* all */ "goals"')
    assert "// done" in untidy
    assert read_plan(untidy.replace("\n  ", "\n\u00a0 ")) == PLAN


@pytest.mark.parametrize("before", ["", "```json\n", f"<think>{DRAFT}</think>", f"{DRAFT}</think>"])
def test_a_plan_cut_off_anywhere_is_never_read(before):
    for end in range(1, len(TEXT)):
        refusal(before + TEXT[:end])
    assert "cut off" in refusal(before + TEXT[: TEXT.index('"goal": "Write"')])


def test_a_draft_in_the_thinking_is_no_plan():
    assert "no plan" in refusal(f"Perhaps {DRAFT}</think>I cannot do that.")
    assert "no plan" in refusal(f"<think>Perhaps {DRAFT}, but")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no plan"),
        ("I cannot help with that.", "no plan"),
        (f"{DRAFT}\nor\n{TEXT}", "Line 3: a second, different plan"),
        (f'{DRAFT}, {{"action": "back"}}]}}]}}', "closes the plan before its end"),
        (TEXT.replace('"Open it",', '"Open it"'), "Line 6 is not valid JSON"),
        (TEXT.replace('"Open it"', '"Open it'), "Line 6 is not valid JSON"),
        (TEXT.replace('"', "'"), "Line 2 is not valid JSON"),
        (TEXT.replace('"tap"', '"fly"'), 'Goal 2, step 1: "action" cannot be "fly"; use \'tap\''),
        ('{"goals": [{"steps": [{"action": "back", "action": "home"}]}]}', 'step 1: "action" is given twice'),
        ('{"goals": [{"steps": ["go back"]}]}', "Goal 1, step 1: it should be an object"),
        ('{"goals": [{"goal": "x"}]}', 'Goal 1: "steps" is missing'),
        ('{"goals": []}', "needs from 1 to"),
        ('{"thought": "none"}', '"goals" is missing'),
        (json.dumps({"steps": [{"action": "back"}] * (MAX_STEPS + 1)}), f"this has {MAX_STEPS + 1}"),
        ('{"goals": ' + "[" * 100_000, "nested at most"),
        (" " * MAX_SIZE + DRAFT, "at most 1,000,000 characters"),
    ],
    ids=range(16),
)
def test_a_fault_is_named_with_its_place(text, words):
    assert words in refusal(text)


@pytest.mark.parametrize("piece", ['{"a":1}', "{ ", "[", '"', "\\", "<think>", "</think>", "/*", ", "])
def test_a_reply_of_nothing_but_repetition_is_refused(piece):
    refusal(piece * 20_000)
    refusal('{"goals": ' + piece * 20_000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\n\n"])
def test_files_as_people_save_them(tmp_path, encoding, line_end):
    shouted = re.sub(r'"\w+":|"tap"|"bottom-right"', lambda word: word[0].upper(), TEXT)
    path = tmp_path / "plan.json"
    path.write_bytes(f"\n{shouted}\n".replace("\n", line_end).encode(encoding))
    assert read_plan_file(path) == PLAN
    path.write_bytes(f'{{"Task": "Note it",\n"PLAN": {shouted}}}'.replace("\n", line_end).encode(encoding))
    routine = read_routine_file(path)
    assert (routine.task, routine.plan) == ("Note it", PLAN)


def test_files_that_cannot_be_read_are_named(tmp_path):
    path = tmp_path / "plan.json"
    with pytest.raises(PlanError, match=r"plan.json cannot be read \(No such file"):
        read_plan_file(path)
    path.write_bytes('{"goals":\n[{"goal": "Café"}]}'.encode("cp1252"))
    with pytest.raises(PlanError, match=r"plan.json: Line 2 is not UTF-8"):
        read_plan_file(path)
    path.write_text(TEXT, encoding="utf-8")
    with pytest.raises(PlanError, match=r'plan.json: "task" is missing'):
        read_routine_file(path)


awkward = st.lists(st.sampled_from([*'{}[],"\\\n é中😀', "<think>", "</think>", "```", "//", "/*", '"steps":'])).map(
    "".join
)
words = awkward.map(lambda text: f"x{text}")
steps = st.fixed_dictionaries({"action": st.just("type"), "text": awkward}, optional={"target": words, "expect": words})
plans = st.lists(st.lists(steps, min_size=1, max_size=3), min_size=1, max_size=3).map(
    lambda goals: Plan.model_validate({"goals": [{"steps": goal} for goal in goals]})
)


@seeded
@given(plans, st.sampled_from(WRAPPERS), st.sampled_from([None, 2]), st.booleans())
def test_any_plan_comes_back_unchanged(plan, wrapper, indent, ascii_only):
    text = json.dumps(plan.as_data(), indent=indent, ensure_ascii=ascii_only)
    assert read_plan(wrapper.replace("PLAN", text)) == plan


@seeded
@given(plans, st.data())
def test_no_part_of_any_plan_is_read_as_a_whole(plan, data):
    text = json.dumps(plan.as_data())
    refusal(text[: data.draw(st.integers(0, len(text) - 1))])


keys = st.sampled_from(
    ["steps", "action", "target", "expect", "checks", "is", "any", "say", "labels", "side", "nth", "role", "text", "ms"]
)
leaves = st.none() | st.booleans() | st.floats() | st.sampled_from(["tap", "wait", "scroll", "on", "", "up", "\ud83d"])
anything = st.recursive(leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=4))


@settings(seeded, max_examples=200)
@given(st.sampled_from(["tap", "wait", "scroll"]), st.dictionaries(keys, anything, max_size=3))
def test_any_step_gives_a_plan_that_can_be_stored_or_a_plan_error(action, fields):
    try:
        plan = read_plan(json.dumps({"goals": [{"steps": [{"action": action, **fields}]}]}))
    except PlanError as error:
        assert str(error).encode().startswith(b"Goal 1, step 1")
    else:
        assert read_plan(plan.model_dump_json()) == plan
