"""What may leave this computer, and for whom. The gate applies it to everything that leaves."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

import httpx

from ..events import Purpose
from ..privacy.vault import Vault
from .errors import CloudError
from .wire import is_loopback

Recipient = Literal["planner", "vision server"]


@dataclass
class Policy:
    """One a run. The planner gets placeholders and no picture. A vision server gets pictures, and no secret's text."""

    first_screenshot: bool = False  # the planner's first request may hold one image
    hold: bool = False  # a person sees each of the planner's requests first
    review_reason: str = ""  # why they must, even if they did not ask to
    _first_images: list[str] | None = field(default=None, init=False)

    def mask(self, text: str, recipient: Recipient, vault: Vault) -> str:
        return vault.mask(text) if recipient == "planner" else vault.mask_secrets(text)

    def check_images(self, images: list[str], purpose: Purpose) -> None:
        """A retry or repair of the first request may hold its screenshot again, but never another."""
        if self._first_images is None:
            self._first_images = images[:1] if self.first_screenshot else []
        if purpose not in ("plan", "repair"):
            self._first_images = []
        if images and images != self._first_images:
            raise CloudError("A request held a screenshot that this run did not opt in to, so it was not sent.")


def may_see_screens(url: httpx.URL, trusted_hosts: Collection[str]) -> bool:
    trusted = {host.strip().lower() for host in trusted_hosts}
    return is_loopback(url.host) or url.host in trusted or url.netloc.decode() in trusted
