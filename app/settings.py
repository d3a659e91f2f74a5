"""Settings: options first, then the environment, then settings.json in the data folder."""

import json
import os
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import AliasChoices, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from ..agents.events import Mode


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ECOAGENT_", env_ignore_empty=True, validate_by_name=True)

    data_dir: Path = user_data_path("ecoagent")
    retention_days: int | None = Field(None, ge=1)

    demo: bool = False
    adb: str = "127.0.0.1:5037"
    serial: str | None = None
    display: int = 0

    base_url: str | None = Field(None, validation_alias=AliasChoices("base_url", "OPENAI_BASE_URL"))
    api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("api_key", "OPENAI_API_KEY"))
    model: str = "gpt-4o"
    cloud_timeout: float = Field(120, gt=0)

    mode: Mode = "supervised"
    max_steps: int = Field(100, ge=1)
    max_replans: int = Field(4, ge=0)
    routines: bool = True

    hold: bool = False
    private_words: list[str] = []

    vlm: bool = True
    profile: Literal["ladder", "paper"] = "ladder"
    observer_model: str = "Qwen/Qwen2-VL-2B-Instruct"
    observer_url: str | None = None
    executor_model: str = "showlab/ShowUI-2B"
    executor_format: str = "showui"
    executor_url: str | None = None
    vision_api_key: SecretStr | None = None  # for the model servers; the planner's key never goes to them
    trusted_hosts: list[str] = []

    host: str = "127.0.0.1"
    port: int = 7860
    token: SecretStr | None = None

    @property
    def has_provider(self) -> bool:
        return bool(self.base_url or self.api_key)


def load_settings(**options: Any) -> Settings:
    return Settings(**{name: value for name, value in options.items() if value is not None})


def save_settings(settings: Settings, **changes: Any) -> Settings:
    """Write the changes to settings.json and return the settings with them applied."""
    path = settings.data_dir / "settings.json"
    saved = json.loads(path.read_bytes()) if path.exists() else {}
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        json.dump(saved | changes, file, indent=2)
    return Settings(**settings.model_dump() | changes)
