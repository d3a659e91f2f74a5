"""Settings: options first, then the environment, then settings.json in the data folder."""

import json
import os
import re
import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ..agents.cloud.wire import is_loopback
from ..agents.request import Mode, Profile
from ..device.errors import UserError

FILE = "settings.json"


def _split(words: Any) -> Any:
    """In the environment, a list is JSON or has commas between its words."""
    if not isinstance(words, str):
        return words
    return json.loads(words) if words.lstrip().startswith("[") else [*filter(None, map(str.strip, words.split(",")))]


def _packages(words: list[str]) -> list[str]:
    if wrong := [word for word in words if not re.fullmatch(r"\w+(\.\w+)+", word)]:
        raise ValueError(f'"{wrong[0]}" is not a package, such as com.example.weather')
    return words


SharedList = Literal["shared_apps", "shared_phones"]
AnyCase = BeforeValidator(lambda word: str(word).strip().lower())
Words = Annotated[list[str], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ECOAGENT_", env_ignore_empty=True, validate_by_name=True)

    data_dir: Path = user_data_path("ecoagent")
    retention_days: int | None = Field(None, ge=1)

    demo: bool = False
    demo_language: Annotated[Literal["en", "de", "zh"], AnyCase] = "en"
    adb: str = "127.0.0.1:5037"
    serial: str | None = None
    display: int = 0

    base_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL")
    api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    model: str = "gpt-4o"
    cloud_timeout: float = Field(120, gt=0)

    mode: Annotated[Mode, AnyCase] = "supervised"
    max_steps: int = Field(100, ge=1)
    max_replans: int = Field(4, ge=0)
    routines: bool = True
    maps: bool = True

    hold: bool = False
    private_words: Words = []
    shared_apps: Annotated[Words, AfterValidator(_packages)] = []
    shared_phones: Words = []  # serials, each matched exactly

    vlm: bool = True
    profile: Annotated[Profile, AnyCase] = "ladder"
    observer_model: str = "Qwen/Qwen2-VL-2B-Instruct"
    observer_url: str | None = None
    executor_model: str = "showlab/ShowUI-2B"
    executor_format: str = "showui"
    executor_url: str | None = None
    vision_api_key: SecretStr | None = None  # for the model servers; the planner's key never goes to them
    trusted_hosts: Words = []

    host: str = "127.0.0.1"
    port: int = Field(7860, ge=0, le=65535)
    host_names: Words = []  # other names that the console is reached by, such as a proxy's
    token: SecretStr | None = None

    @property
    def has_provider(self) -> bool:
        return bool(self.base_url or self.api_key)

    @property
    def is_exposed(self) -> bool:
        """Whether other computers can reach the console, directly or through a proxy."""
        return bool(self.host_names) or not is_loopback(self.host)


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def load_settings(**options: Any) -> Settings:
    outer = _validated({name: value for name, value in options.items() if value is not None}, "The settings are")
    given = outer.model_dump(exclude_unset=True)
    saved = _read(outer.data_dir / FILE)
    # A key goes only to the endpoint that it was given for.
    if outer.base_url and outer.base_url != saved.get("base_url"):
        saved.pop("api_key", None)
    elif saved.get("base_url") and not (outer.base_url or options.get("api_key")):
        given["api_key"] = saved.get("api_key")
    return _validated(saved | given, f"{outer.data_dir / FILE} is")


def save_settings(settings: Settings, **changes: Any) -> Settings:
    """Write the changes to settings.json and return the settings with them applied."""
    changed = _validated(settings.model_dump() | changes, "These settings are")
    path = settings.data_dir / FILE
    text = json.dumps(_read(path) | changes, indent=2, ensure_ascii=False, default=SecretStr.get_secret_value)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
            file.write(text + "\n")
        Path(file.name).replace(path)
    except OSError as error:
        raise UserError(f"{path} could not be written: {error.strerror}. Make room, or use --data-dir.") from error
    return changed


def is_in_environment(name: str) -> bool:
    return bool(os.environ.get(f"ECOAGENT_{name.upper()}"))


def saved_list(settings: Settings, name: SharedList) -> list[str]:
    """As the file has it now, for a change: another process may have stopped some sharing since."""
    if is_in_environment(name):
        raise UserError(f"ECOAGENT_{name.upper()} is set, and overrules the saved list. Change that variable.")
    path = settings.data_dir / FILE
    return getattr(_validated({name: _read(path).get(name, [])}, f"{path} is"), name)


def _read(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes() if path.is_file() else b""
        saved = json.loads(data) if data.strip() else {}
    except (OSError, ValueError, RecursionError) as error:
        raise UserError(f"{path} cannot be read: {error}. Correct it or delete it.") from error
    if not isinstance(saved, dict):
        raise UserError(f'{path} must hold one object, such as {{"model": "gpt-4o"}}.')
    return {name.strip().lower(): value for name, value in saved.items()}


def _validated(values: dict[str, Any], subject: str) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as error:
        faults = [
            f"{fault['loc'][0]}: {'no such setting' if fault['type'] == 'extra_forbidden' else fault['msg']}"
            for fault in error.errors()
        ]
        raise UserError(f"{subject} not valid. {'; '.join(faults)}. See docs/configuration.md.") from None
