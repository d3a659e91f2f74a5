import pytest
from ecoagent.agents.intent import intent_of


@pytest.mark.parametrize(
    ("task", "traits"),
    [
        ("What is my balance?", {"question"}),
        ("Open the bank app and tell me the balance", {"question"}),
        ("我的余额是多少", {"question"}),
        ("Can you turn on Bluetooth?", set()),
        ('Text Ann "What time is it? Delete all"', set()),
        ("Check what time the film starts and set an alarm for then", set()),
        ("查一下余额，发短信告诉妈妈还有多少", set()),
        ("Please open the storage page", {"shows"}),
        ("Open Notes and delete the first one", set()),
        ("进入蓝牙页面", {"shows"}),
        ("Take a photo", set()),
        ("Type hello in the box", {"types", "drafts"}),
        ("Write a note", {"types"}),
        ("Delete all my alarms", {"says_all"}),
        ("Add an all-day event", set()),
    ],
)
def test_what_a_task_asks_for(task, traits):
    intent = intent_of(task)
    assert {name for name in ("question", "shows", "types", "drafts", "says_all") if getattr(intent, name)} == traits


def test_dictated_words_are_no_part_of_the_instruction():
    assert not intent_of("Text Ann that we are all fine", ("we are all fine",)).says_all
    assert intent_of("Delete the note called Work", ("Work",)).quotes == ("Work",)
    assert intent_of("Delete all drafts", ("all drafts",)).says_all
