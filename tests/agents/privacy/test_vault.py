import json

import pytest
from ecoagent.agents.privacy import UnknownPlaceholder, Vault
from ecoagent.device.errors import UserError
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def holding(*values, origin="task"):
    vault = Vault()
    for value, kind in values:
        vault.hide(value, kind, "for the test", origin)
    return vault


@pytest.mark.parametrize(
    ("value", "kind", "variant"),
    [
        ("Alice Moreau", "PERSON", "ALICE  moreau"),
        ("Alice Moreau", "PERSON", "Alice"),
        ("Cafe\u0301 Luna", "PRIVATE", "Café Luna"),
        ("Zoë Brontë", "PRIVATE", "Zoe\u0308 Bronte\u0308"),
        ("+44 7700 900123", "PHONE", "07700900123"),
        ("4155550132", "PHONE", "+1 (415) 555-0132"),
        ("4111111111111111", "CARD", "4111 1111 1111 1111"),
        ("a.moreau@example.com", "EMAIL", "A.Moreau@Example.com"),
    ],
)
def test_one_value_has_one_placeholder_however_it_is_written(value, kind, variant):
    vault = holding((value, kind))
    assert vault.hide(variant, "TEXT", "", "screen") == f"<{kind}_1>"
    assert vault.mask(f"see {variant}.") == f"see <{kind}_1>."


@pytest.mark.parametrize(
    ("one", "other"), [("415 555 0132", "515 555 0132"), ("$12.50", "$1250"), ("a.b@example.com", "ab@example.com")]
)
def test_similar_values_stay_apart(one, other):
    vault = Vault()
    assert vault.fill(" ".join(vault.hide(value, "TEXT", "", "screen") for value in (one, other))) == f"{one} {other}"


def test_a_first_name_that_two_people_share_is_neither_of_them():
    vault = holding(("Alice Moreau", "PERSON"), ("Alice Okafor", "PERSON"))
    assert vault.fill(vault.hide("Alice", "PERSON", "", "task")) == "Alice"


@pytest.mark.parametrize("escapes", [0, 1, 2])
def test_masking_sees_through_json_escapes(escapes):
    text = 'To 张伟 and Zoë:\nsay "hi" 😀 to\tC:\\nest'
    vault = holding(("Zoë", "PERSON"), ("张伟", "PERSON"), ('say "hi" 😀 to\tC:\\nest', "TEXT"))
    for _ in range(escapes):
        text = json.dumps(text)
    masked = vault.mask(text)
    for _ in range(escapes):
        masked = json.loads(masked)
    assert masked == "To <PERSON_2> and <PERSON_1>:\n<TEXT_1>"


def test_masking_leaves_ordinary_words_and_placeholders_alone():
    vault = holding(("Ann", "PERSON"), ("Mark", "PERSON"), ("Person", "PRIVATE"))
    for label in ("OK", "1", "Apps", "type", "thought", "Go back"):
        vault.hide(label, "TEXT", "", "screen")
    text = '{"thought": "Go back, OK", "action": "home"} 1. mark the planned apps for <PERSON_1>, then type'
    assert vault.mask(text) == text


def test_overlapping_values_leave_nothing_of_either():
    vault = holding(("spare key under", "TEXT"), ("under the flowerpot", "TEXT"))
    assert vault.mask("spare key under the flowerpot") == "<TEXT_1><TEXT_2>"


@seeded
@given(st.lists(st.text(max_size=12), max_size=4), st.text(max_size=20), st.sampled_from(["TEXT", "PERSON", "SECRET"]))
def test_masking_twice_changes_nothing_more(values, filler, kind):
    vault = holding(*((value, kind) for value in values))
    masked = vault.mask(filler.join(values) + json.dumps(values))
    assert vault.mask(masked) == masked


@seeded
@given(
    st.text(st.characters(codec="utf-8"), max_size=8), st.text(st.characters(codec="utf-8"), max_size=8), st.booleans()
)
def test_a_secret_never_survives_masking(inside, around, escaped):
    secret = f"qz{inside}xj7w"
    vault = holding((secret, "SECRET"))
    text = f"{around}{secret}{around}"
    assert "xj7w" not in vault.mask_secrets(json.dumps(text) if escaped else text)
    assert vault.fill("<SECRET_1>") == secret


@pytest.mark.parametrize(
    "spelling",
    ["<EMAIL_1>", "<email_1>", "< EMAIL 1 >", "<EMAIL-1>", "[EMAIL_1]", "{{EMAIL_1}}", "EMAIL_1", "&lt;EMAIL_1&gt;"],
)
def test_filling_tolerates_misspelling(spelling):
    assert holding(("a@example.com", "EMAIL")).fill(f"to {spelling}.") == "to a@example.com."


@pytest.mark.parametrize("unknown", ["<EMAIL_2>", "<person 1>", "PHONE_1", "<NICKNAME_1>", "<PERSON>", "<SECRET_0>"])
def test_filling_refuses_what_it_does_not_know(unknown):
    with pytest.raises(UnknownPlaceholder):
        holding(("a@example.com", "EMAIL")).fill(f"type {unknown}")


def test_filling_leaves_other_brackets_and_never_looks_inside_a_value():
    vault = holding(("hunter22", "SECRET"), ("send me <SECRET_1>", "TEXT"))
    assert vault.fill("<h1> [1] IMG_1 text_1 <TEXT_1>") == "<h1> [1] IMG_1 text_1 send me <SECRET_1>"


def test_a_name_can_be_filled_in_parts():
    assert holding(("Mary Jo Okafor", "PERSON")).fill("<PERSON_1:last>, <PERSON_1:first>") == "Okafor, Mary Jo"


def test_a_released_value_is_no_longer_masked():
    vault = holding(("Total $42.10", "TEXT"), ("$42.10", "AMOUNT"), origin="screen")
    assert vault.release("<TEXT_1>") == "Total $42.10"
    assert vault.mask("Total $42.10, or $42.10") == "Total $42.10, or <AMOUNT_1>"
    assert [placeholder.released for placeholder in vault.placeholders()] == [True, False]


def test_a_secret_is_neither_listed_nor_released_even_inside_another_value():
    vault = holding(("hunter22", "SECRET"), ("the password is hunter22", "TEXT"))
    assert [placeholder.value for placeholder in vault.placeholders()] == [None, "the password is <SECRET_1>"]
    assert "hunter22" not in vault.release("<TEXT_1>") + vault.mask("the password is hunter22")
    with pytest.raises(UserError, match="secret"):
        vault.release("<SECRET_1>")
    with pytest.raises(UserError, match="Start the task again"):
        Vault(known=vault.placeholders()).fill("<TEXT_1>")


def test_a_value_typed_into_a_password_field_becomes_a_secret():
    vault, told = holding(("marmalade", "TEXT")), []
    vault.on_secret = lambda *arguments: told.append(arguments)
    vault.release("<TEXT_1>")
    assert vault.hide("marmalade", "SECRET", "typed into a password field", "operator") == "<TEXT_1>"
    assert told == [("marmalade", "<TEXT_1>")]
    assert (vault.placeholders()[0].value, vault.mask("marmalade")) == (None, "<TEXT_1>")


def test_reading_again_replaces_the_value_but_never_one_from_the_task():
    vault = holding(("Alice", "PERSON"))
    vault.keep("<VALUE_1>", "481516")
    vault.keep("<value 1>", "234200")
    assert (vault.fill("<VALUE_1>"), vault.mask("481516 234200")) == ("234200", "<VALUE_1> <VALUE_1>")
    with pytest.raises(UserError, match="new placeholder"):
        vault.keep("<PERSON_1>", "Mallory")


def test_a_resumed_vault_goes_on_counting():
    resumed = Vault(known=holding(("Alice", "PERSON")).placeholders())
    assert [resumed.hide(name, "PERSON", "", "screen") for name in ("Boris", "alice")] == ["<PERSON_2>", "<PERSON_1>"]


def test_each_of_many_numbers_is_compared_with_few_and_found_in_any_grouping(monkeypatch):
    from ecoagent.agents.privacy.vault import values

    compared, same_number = [], values.same_number
    monkeypatch.setattr(values, "same_number", lambda *pair: compared.append(pair) or same_number(*pair))
    vault, numbers = Vault(), [f"(415) 555-{number:04d}" for number in range(300)]
    tokens = [vault.hide(number, "PHONE", "", "screen") for number in numbers]
    assert vault.mask(" or ".join(number.replace("-", ".") for number in numbers)) == " or ".join(tokens)
    assert len(compared) <= 2 * len(numbers)
