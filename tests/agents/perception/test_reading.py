from xml.sax.saxutils import quoteattr

import pytest
from ecoagent.agents.perception.executor import Executor
from ecoagent.agents.perception.reading import read
from ecoagent.agents.plans import Target
from ecoagent.device.screen.frame import View
from ecoagent.device.screen.hierarchy import parse_screen
from support.dumps import text, view


def value(say, *texts):
    nodes = "".join(
        f'<node class="android.widget.TextView" text={quoteattr(text)} bounds="[0,{200 * row}][900,{200 * row + 90}]"/>'
        for row, text in enumerate(["Conversation", "Hello again", *texts], 1)
    )
    screen = parse_screen(f'<hierarchy><node bounds="[0,0][1000,2000]">{nodes}</node></hierarchy>'.encode())
    return read(Executor(), Target(say=say), View(screen)).text


@pytest.mark.parametrize(
    ("say", "text", "part"),
    [
        ("the verification code", "Your verification code is 482913. It lasts 10 minutes.", "482913"),
        ("the door code", "Dial 9683 on the keypad, or ring (202) 555-0147", "9683"),
        ("验证码", "您的验证码是482913，请勿泄露", "482913"),
        ("the address", "We are at 14 Alder Road, see you soon", "14 Alder Road"),
        ("the link", "Tickets are on https://example.org/t/7 now", "https://example.org/t/7"),
        ("the phone number", "Ring the vet on (202) 555-0147 today", "(202) 555-0147"),
    ],
)
def test_a_value_is_read_out_of_a_sentence(say, text, part):
    assert value(say, text) == part


def test_no_guess_is_made_between_two_values_or_for_someone_who_is_not_there():
    assert not value("the pin", "Front door 9683", "Side door 1207")
    assert not value("the phone number of Oliver", "Ring the vet on (202) 555-0147 today")


def test_a_figure_is_read_only_where_there_is_a_number():
    def beside(say, *texts, **hints):
        cells = [text(words, 400, 40 + 330 * place, 300) for place, words in enumerate(texts)]
        return read(Executor(), Target(say=say, **hints), view(*cells)).text

    assert beside("the balance", "Balance", "Offers", "12.50", labels=["Balance"]) == "12.50"
    assert not beside("the balance", "Balance", "Offers", labels=["Balance"])
    assert beside("the name beside the balance", "Balance", "Offers", labels=["Balance"]) == "Offers"
    assert beside("the amount in this row", "Bakery", "-4.20", labels=["amount"], near="Bakery") == "-4.20"
