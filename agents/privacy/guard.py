"""One run's privacy: everything that is bound for the cloud is prepared here."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType

from ...device.errors import UserError
from ...device.screen import Element, Screen
from ...device.screen.frame import Frame, View, is_secure
from ..events import Placeholder
from ..plans import Plan, Step
from .screen.description import describe_elements, describe_screen
from .screen.frames import without_content, without_secrets
from .screen.regions import is_password_field
from .screen.wording import Wording
from .task.recogniser import MODEL, Recogniser, load_recogniser
from .task.redaction import REASONS, outermost, personal_values, unfamiliar_words
from .vault import Origin, Vault
from .vault.placeholders import PLACEHOLDER, SECRET_NAME, Span, kind_of, mentions, splice

NAMED_SECRET = "the secret named "
_PASSWORD_FIELD = re.compile(r"\b(?:pass(?:word|code|phrase)|pin|cv[vc])\b|密码", re.IGNORECASE)


def warm_up() -> None:
    """Load the recogniser, downloading it if need be."""
    try:
        load_recogniser()
    except Exception as error:  # the hub, the tokenizer and the weights' reader share no narrower type
        raise UserError(
            f"The name recogniser {MODEL} could not be loaded ({type(error).__name__}), so every request is held for "
            "review. Connect to the internet once so that it can be downloaded."
        ) from error


class Privacy:
    def __init__(
        self,
        private_words: Iterable[str] = (),
        secrets: Mapping[str, str] = MappingProxyType({}),
        known: Iterable[Placeholder] = (),
    ) -> None:
        """`known` are the placeholders of a run that is being resumed."""
        self._secrets = {_secret_name(name): value for name, value in secrets.items() if value}
        self._task = ""
        self.vault = Vault(private_words, self._secrets.values(), known)
        for old in self.vault.placeholders():
            if value := self._secrets.get(old.reason.removeprefix(NAMED_SECRET)):
                self.vault.restore_secret(old.token, value)

    @cached_property
    def degraded(self) -> str | None:
        """Why names cannot be recognised. Nothing may then be sent unreviewed."""
        try:
            warm_up()
        except UserError as error:
            return str(error)
        return None

    def redact(self, text: str, origin: Origin = "task") -> str:
        """A task or a hint as the cloud may see it. Only the operator's hints can refer to placeholders."""
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")  # either would split a name in two
        known = {old.token for old in self.vault.placeholders()} if origin == "operator" else set()
        lookalikes = list(mentions(text))
        references = [Span(m.start, m.end, m.token) for m in lookalikes if m.token in known]
        literal = [Span(m.start, m.end, "TEXT") for m in lookalikes if m.token not in known]
        found = [
            *self._known_values(text),
            *literal,
            *personal_values(text, self._recogniser, hint=origin == "operator"),
        ]
        redacted = self.vault.mask(self._replace(text, found, references, origin))
        if origin == "task":
            self._task = redacted
        return redacted

    def resume_task(self, task: str, cloud_task: str) -> None:
        """Take up a stored task again: mark its values in descriptions, and watch for the names inside them."""
        for part in PLACEHOLDER.split(task):  # a stored task has placeholders for its secrets
            self.redact(part)
        self._task = cloud_task

    def describe(self, view: View) -> str:
        self._hide_shown_passwords(view)
        return describe_screen(view.screen, self.vault, self._task, is_secure(view))

    def describe_elements(self, screen: Screen, elements: list[Element]) -> str:
        return describe_elements(screen, elements, self.vault, self._task) if elements else ""

    def protect_plan(self, plan: Plan, before: Plan | None = None) -> Plan:
        """Turn an operator's values into placeholders. What an edit left as it was `before` stays as it is."""
        unchanged: set[str] = set()
        if before:
            before.rewrite(lambda text: unchanged.add(text) or text)

        def protect(text: str, whole: str | None = None) -> str:
            if text in unchanged:
                return text
            references = [Span(m.start, m.end, text[m.start : m.end]) for m in mentions(text)]
            found = [Span(0, len(text), whole)] if whole else unfamiliar_words(text)
            return self._replace(text, [*self._known_values(text), *found], references, "operator", exact=True)

        def with_typed_text_hidden(step: Step) -> Step:
            if step.action != "type" or not step.text:
                return step
            secret = step.target and _PASSWORD_FIELD.search(" ".join([step.target.say, *step.target.labels]))
            return step.model_copy(update={"text": protect(step.text, "SECRET" if secret else "TEXT")})

        unchanged |= {step.text for step in plan.steps if step.action == "open_app" and step.text}
        goals = [goal.model_copy(update={"steps": [*map(with_typed_text_hidden, goal.steps)]}) for goal in plan.goals]
        return plan.model_copy(update={"goals": goals}).rewrite(protect)

    def masked_frame(self, view: View) -> Frame:
        """The screenshot that an operator may choose to send."""
        return without_content(view, self.vault, self._task)

    def storable_frame(self, view: View) -> Frame | None:
        """The screenshot with password fields and secrets painted over."""
        self._hide_shown_passwords(view)
        return without_secrets(view, self.vault)

    def _hide_shown_passwords(self, view: View) -> None:
        for field in filter(is_password_field, view.screen.elements):
            if field.text and not field.password and not Wording(view.screen).is_prompt(field):
                self.vault.hide(field.text, "SECRET", "shown in a password field", "screen")

    @property
    def _recogniser(self) -> Recogniser | None:
        return None if self.degraded else load_recogniser()

    def _known_values(self, text: str) -> list[Span]:
        found = self.vault.find(text)
        return [span._replace(label=kind_of(span.label)) for span in found if PLACEHOLDER.fullmatch(span.label)]

    def _replace(
        self, text: str, found: list[Span], references: list[Span], origin: Origin, exact: bool = False
    ) -> str:
        """Put a placeholder for each span. References and named secrets stay whole, and split a span around them."""
        fixed = references + [Span(*name.span(), self._named(name[1], origin)) for name in SECRET_NAME.finditer(text)]
        found = [piece for span in found for piece in _around(span, fixed, text)]

        def token(span: Span) -> str:
            value = text[span.start : span.end]
            return self.vault.hide(
                value, span.label, REASONS.get(span.label, "withheld before"), origin, exact or span.label == "TEXT"
            )

        outer = outermost(found)
        replaced = splice(text, fixed + [span._replace(label=token(span)) for span in outer])
        places = {span[:2] for span in outer}
        for inner in found:  # a name or a password inside a message must not come back alone
            if inner.label in ("SECRET", "PERSON", "PHONE", "EMAIL", "CARD", "ACCOUNT") and inner[:2] not in places:
                self.vault.watch(text[inner.start : inner.end], inner.label, REASONS[inner.label], origin)
        return replaced

    def _named(self, name: str, origin: Origin) -> str:
        name = _secret_name(name)
        if name not in self._secrets:
            raise UserError(
                f"There is no secret named {name}. Set the variable ECOAGENT_SECRET_{name} and start again."
            )
        return self.vault.hide(self._secrets[name], "SECRET", NAMED_SECRET + name, origin)


def _secret_name(name: str) -> str:
    return name.upper().replace("-", "_")


def _around(span: Span, fixed: list[Span], text: str) -> list[Span]:
    """The parts of a span that lie outside the fixed ones and say something."""
    inside = sorted(other for other in fixed if other.start < span.end and span.start < other.end)
    if not inside:
        return [span]
    edges = [span.start, *(edge for other in inside for edge in other[:2]), span.end]
    kind = "SECRET" if span.label == "SECRET" else "TEXT"
    parts = (
        re.compile(r"\S(?:.*\S)?", re.DOTALL).search(text, *ends) for ends in zip(edges[::2], edges[1::2], strict=True)
    )
    return [Span(*part.span(), kind) for part in parts if part and re.search(r"\w", part[0])]
