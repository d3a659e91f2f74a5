"""What the matcher looks for. A planner's hints and an operator's plain words both become Hints."""

from dataclasses import dataclass

LONGEST_SENTENCE = 200  # anything longer is an element's own text, and is matched only to the letter


@dataclass(frozen=True)
class Hints:
    labels: tuple[str, ...] = ()  # matched to the letter, likeliest first
    about: str = ""  # matched by meaning
    kind: str | None = None  # a key of [kinds] in grammar.toml
    is_purpose: bool = False  # `about` says what the candidate does, not what it is called
    near: "Hints | None" = None
    near_is_context: bool = False  # "in the search bar": it helps to choose, but need not be found
    side: str | None = None  # from `near`
    region: str | None = None  # of the screen
    nth: int | None = None  # from 1; -1 is the last and 0 the middle one
    row: int | None = None
    noun: str = ""  # the word used for the kind, which an id may repeat: "logo", "arrow"
    literal: tuple[str, ...] = ()  # a candidate with exactly such a label is meant, whatever else the words may mean
    by_content: bool = False  # "the note that mentions basil": any of a row's texts may have the name
    labels_are_guesses: bool = False  # the words point by position alone, so position decides

    @property
    def is_named(self) -> bool:
        return bool(self.labels or self.about)
