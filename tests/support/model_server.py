"""Replies of a vision model's server, for scripting a `Provider`.

with Provider(*self_test(), believes(0.95), "The list is open.") as server:
    ...  # observer_url: server.url
"""

import math

from ecoagent.agents.perception.vision import sample
from support.provider import raw


def believes(yes):
    """A reply whose first token is Yes with this probability, and otherwise No."""
    odds = [{"token": word, "logprob": math.log(p)} for word, p in (("Yes", yes), ("No", 1 - yes))]
    best = max(odds, key=lambda each: each["logprob"])
    logprobs = {"content": [best | {"top_logprobs": odds}]}
    return raw({"choices": [{"message": {"role": "assistant", "content": best["token"]}, "logprobs": logprobs}]})


def self_test(true=None, false=None):
    """The replies that an observer gives when it is first connected. By default they are right."""
    return [true or believes(0.99)] * len(sample.TRUE) + [false or believes(0.01)] * len(sample.FALSE)
