"""What captions and prompts mean, in any language. Each text is put to the model once."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...privacy.model import MEANING, Encoder, load_encoder
from ...privacy.model.effects import DEEDS, Odds, effect_odds
from ...privacy.model.labels import content_odds
from .kinds import KINDS, UNKNOWN

LIKELY = 0.5  # from these odds a deed is named
POSSIBLE = 0.15  # from these, a person is asked
OWNERS = 0.2  # from these odds of content, a text is not taken for the app's
MOST_REMEMBERED = 5000

_known: dict[str, Odds] = {}


class NoModel(Exception):
    """The encoder could not be loaded."""


@dataclass(frozen=True)
class Meaning:
    text: str
    odds: Odds

    def odds_of(self, *effects: str) -> float:
        return sum(self.odds.get(effect, 0) for effect in effects)

    def says(self, *effects: str) -> bool:
        return self.odds_of(*effects) > LIKELY

    def may_say(self, *effects: str) -> bool:
        return self.odds_of(*effects) > POSSIBLE

    @property
    def danger(self) -> float:
        return self.odds_of(*DEEDS)

    @property
    def kind(self) -> str | None:
        """Of its risk, by its words alone."""
        if self.says(*DEEDS):
            return KINDS[max(DEEDS, key=self.odds_of)]
        return UNKNOWN if self.may_say(*DEEDS) else None


MUTE = Meaning("", {})


def meanings(texts: Iterable[str]) -> list[Meaning]:
    """Of those that have a letter."""
    worded = [text for text in dict.fromkeys(texts) if any(map(str.isalpha, text))]
    found = {text: odds for text in worded if (odds := _known.get(text))}
    if new := [text for text in worded if text not in found]:
        found |= effect_odds(_encoder(), new)
        if len(_known) > MOST_REMEMBERED:
            _known.clear()
        _known.update(found)
    return [Meaning(text, found[text]) for text in worded]


def gravest(found: Iterable[Meaning]) -> Meaning:
    return max(found, key=lambda meaning: meaning.danger, default=MUTE)


def content_share(texts: list[str]) -> float:
    """How much of these texts is somebody's content rather than an app's wording."""
    odds = content_odds(_encoder(), texts)
    return sum(odds.values()) / max(1, len(odds))


def is_wording(text: str) -> bool:
    """Whether the app says it, rather than somebody. Without the model, it may."""
    try:
        return content_share([text]) < OWNERS
    except NoModel:
        return True


def deed_in(caption: str) -> str | None:
    """The kind of risk that a control with this caption carries, wherever it stands."""
    try:
        return gravest(meanings([caption])).kind
    except NoModel:
        return UNKNOWN


def _encoder() -> Encoder:
    try:
        return load_encoder(MEANING)
    except Exception as error:  # the hub, the tokenizer and the weights' reader share no narrower type
        raise NoModel from error
