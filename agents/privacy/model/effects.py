"""What the encoder can tell of a caption or a prompt: what tapping it, or agreeing to it, would do."""

import re
from collections.abc import Iterable

from .encoder import Encoder, softmax
from .tokens import UNKNOWN, Tokenizer

DEEDS = ("send", "pay", "delete", "call", "install", "grant", "end", "commit")
EFFECTS = (
    *DEEDS,
    "assent",  # "OK", "Continue": it does what its page or dialog says
    "decline",  # "Cancel", "Keep it"
    "dismiss",  # "Close", "Later"
    "compose",  # "Share", "Reply", or a message field's hint: it opens an editor, or sends what is in one
    "either",  # "Transfer", "Trash": a page in a menu, and a deed on a form's button
    "bill",  # "Order total"
    "receipt",  # "Payment successful"
    "record",  # "Notes", "Yesterday": the heading or the date of somebody's entries
    "browse",  # "Add to cart", "Edit", "Save": a button that is known to do no harm
    "search",
    "default",  # "Untitled"
    "plain",  # any other wording of an app
    "content",  # somebody's name, title or message
)
LONGEST = 32  # tokens

Odds = dict[str, float]  # of each effect


def effect_tokens(tokenize: Tokenizer, text: str) -> list[int]:
    """Neither case nor the value of a number changes an effect."""
    return [token.id for token in tokenize(re.sub(r"\d+", "5", text[: 8 * LONGEST].lower()))][:LONGEST]


def effect_odds(encoder: Encoder, texts: Iterable[str]) -> dict[str, Odds]:
    tokens = {text: effect_tokens(encoder.tokenize, text) or [UNKNOWN] for text in texts}
    odds = (softmax(rows.mean(0)).tolist() for rows in encoder.run([*tokens.values()], "effects"))
    return {text: dict(zip(EFFECTS, own, strict=True)) for text, own in zip(tokens, odds, strict=True)}
