"""The parts of a step: its target and its expectation."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ...device.screen import Element, Screen
from . import spelling

MAX_TEXT = 20_000

Side = Literal[
    "left", "right", "above", "below", "row", "top", "bottom", "center",
    "top-left", "top-right", "bottom-left", "bottom-right",
]  # fmt: skip
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Labels = Annotated[list[Text], BeforeValidator(lambda labels: [labels] if isinstance(labels, str | int) else labels)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True, coerce_numbers_to_str=True)
    respell: ClassVar[Callable[[spelling.Data], spelling.Data]] = dict

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if isinstance(given, str) and "say" in cls.model_fields:
            return {"say": given}
        if not isinstance(given, dict):
            return given
        own = [field.alias or name for name, field in cls.model_fields.items()]
        data = cls.respell(spelling.proper_keys(given, own))
        spelling.refuse_lost_keys(data, own)
        return data


class Anchor(BaseModel):
    """One element as it was seen, for a target that was given by its handle."""

    model_config = ConfigDict(frozen=True)

    id: str = ""
    kind: str  # its class
    x: int  # its centre, in thousandths of the screen
    y: int
    named: bool = False  # it bore the target's first label

    @classmethod
    def of(cls, element: Element, screen: Screen, named: bool = False) -> "Anchor":
        x, y = element.box.centre
        return cls(
            id=element.resource_id * element.id_is_declared,
            kind=element.class_name.rpartition(".")[2],
            x=round(1000 * x / max(1, screen.width)),
            y=round(1000 * y / max(1, screen.height)),
            named=named,
        )


class Target(Part):
    respell = spelling.target

    say: Text = Field(min_length=1)
    labels: Labels = []
    role: Literal["button", "field", "switch", "item", "tab"] | None = None
    near: Text | None = None
    side: Side | None = None
    nth: int | None = None
    take: Literal["own", "beside", "latest"] | None = None  # which text a read keeps
    at: Anchor | None = None
    page: str | None = None  # of the app's map, to which the device goes first

    def rewrite(self, change: Callable[[str], str]) -> "Target":
        words = {
            "say": change(self.say),
            "labels": [*map(change, self.labels)],
            "near": self.near and change(self.near),
        }
        return self.model_copy(update=words)


class Check(Part):
    respell = spelling.check

    kind: Literal["shown", "gone", "field", "selected", "on", "off"] = Field(alias="is")
    any: Labels = []


class Expectation(Part):
    respell = spelling.expectation

    say: Text = Field(min_length=1)
    checks: list[Check] = []

    def rewrite(self, change: Callable[[str], str]) -> "Expectation":
        checks = [check.model_copy(update={"any": [*map(change, check.any)]}) for check in self.checks]
        return Expectation(say=change(self.say), checks=checks)
