import pytest
from ecoagent.agents.perception.vision import FORMATS
from ecoagent.agents.perception.vision.judge import verdict_for, yes_probability

QWEN_CALL = '<tool_call>\n{"name": "mobile_use", "arguments": %s}\n</tool_call>'


@pytest.mark.parametrize(
    ("name", "reply", "point"),
    [
        ("showui", "[0.73, 0.21]", (0.73, 0.21)),
        ("showui", "[1, 0]", (1, 0)),
        ("showui", "[730, 210]", None),
        ("showui", "[-0.1, 0.5]", None),
        ("showui", "I cannot see it", None),
        ("os-atlas", "<|object_ref_start|>switch<|object_ref_end|><|box_start|>(576,12),(592,42)", (0.584, 0.027)),
        ("os-atlas", "alarm (7,30)(100,200),(300,400)", (0.2, 0.3)),
        ("os-atlas", "[[100, 200, 300, 400]]", (0.2, 0.3)),
        ("os-atlas", "(100,200),(300,1400)", None),
        ("os-atlas-4b", "<ref>link</ref><point>[[250, 500]]</point>", (0.25, 0.5)),
        ("os-atlas-4b", "<ref>link</ref><box>[[0, 0, 500, 100]]</box>", (0.25, 0.05)),
        ("qwen3-vl", QWEN_CALL % '{"action": "click", "coordinate": [447, 999]}', (447 / 999, 1)),
        ("qwen3-vl", QWEN_CALL % '{"action": "terminate"}', None),
        ("qwen3-vl", QWEN_CALL % '{"action": "swipe", "coordinate": [500, 800], "coordinate2": [500, 200]}', None),
    ],
)
def test_replies_become_fractions_of_the_frame(name, reply, point):
    assert FORMATS[name].read(reply) == (point and pytest.approx(point))


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("size", [(1080, 2400), (2400, 1080), (720, 1280), (1840, 2208), (200, 320)])
def test_images_are_sized_as_qwen_sizes_them(name, size):
    from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import smart_resize

    budget = FORMATS[name].budget
    height, width = smart_resize(*size[::-1], budget.cell, budget.fewest * budget.cell**2, budget.most * budget.cell**2)
    assert budget.size_for(*size) == (width, height)


@pytest.mark.parametrize(
    ("first_words", "verdict"),
    [
        ({"Yes": 0.5, " yes": 0.35, "No": 0.1}, "pass"),
        ({"No": 0.9, "Yes": 0.1}, "fail"),
        ({"Yes": 0.7, "No": 0.3}, "unsure"),
        ({"The": 0.9, "Yes": 0.09}, "unsure"),
        ({"**No**, it": 1.0}, "fail"),
        ({"Not sure": 1.0}, "unsure"),
        ({"Yesterday": 1.0}, "unsure"),
        ({"Yes": float("nan")}, "unsure"),
        ({"": 1.0}, "unsure"),
    ],
)
def test_only_a_clear_yes_passes(first_words, verdict):
    assert verdict_for(yes_probability(first_words)) == verdict
