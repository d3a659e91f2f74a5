import json

from ecoagent.agents.eco.planner import PROMPT
from ecoagent.agents.events import Placeholder
from ecoagent.app.console.render import used_in


def test_the_prompts_examples_are_not_listed_as_sent_placeholders():
    tokens = ("<PERSON_1>", "<TEXT_2>")
    known = {token: Placeholder(token=token, value="a value", reason="private", origin="task") for token in tokens}
    chat = [{"role": "system", "content": PROMPT}, {"role": "user", "content": "Task: Call <PERSON_1:first>"}]
    assert "<TEXT_2>" in PROMPT
    assert used_in(known, json.dumps({"messages": chat})) == [known["<PERSON_1>"]]
