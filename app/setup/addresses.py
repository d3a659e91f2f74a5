"""A server's address and key, as a form changes them. A key goes only to the address that it was given for."""

from typing import Any

from ...agents.cloud.client import endpoint
from ...agents.cloud.credentials import Credentials, public_url
from ...agents.cloud.errors import CloudError
from ..settings import Settings, revealed


def shown(url: str | None, settings: Settings) -> str:
    """The address as a page may have it, without any key in it."""
    keys = Credentials(filter(None, map(revealed, (settings.api_key, settings.vision_api_key))))
    try:
        return keys.scrub(public_url(endpoint(url))) if url else ""
    except CloudError:
        return ""


def provider_changes(settings: Settings, url: str, key: str, model: str) -> dict[str, Any]:
    """An empty key keeps the present one, as long as the address is the same."""
    base_url = _unless_unchanged(url, settings.base_url, settings)
    if not model.strip():
        raise CloudError("No model is named. Enter its name as the provider writes it, such as gpt-4o.")
    if not key.strip() and settings.has_provider and endpoint(base_url) == endpoint(settings.base_url):
        return {"model": model.strip()}
    return {"model": model.strip(), "base_url": str(endpoint(base_url)), "api_key": key.strip() or None}


def model_server_changes(settings: Settings, observer_url: str, executor_url: str, key: str) -> dict[str, Any]:
    urls = {
        "observer_url": _unless_unchanged(observer_url, settings.observer_url, settings),
        "executor_url": _unless_unchanged(executor_url, settings.executor_url, settings),
    }
    known = set(urls.values()) <= {None, settings.observer_url, settings.executor_url}
    return urls if known and not key.strip() else urls | {"vision_api_key": key.strip() or None}


def _unless_unchanged(typed: str, present: str | None, settings: Settings) -> str | None:
    """The page had only the public part of the present address, so that part stands for all of it."""
    return present if typed.strip() and typed.strip() == shown(present, settings) else typed.strip() or None
