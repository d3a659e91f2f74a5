"""Which apps are shared as a run begins: by its request, or by the saved settings."""

from ...agents.cloud.admin import admin_policy
from ...agents.events import AppShared
from ...agents.request import RunRequest
from ...device.errors import UserError
from ...device.phone import Phone
from ..settings import Settings


def shared_at_start(request: RunRequest, phone: Phone, settings: Settings, visitor: bool) -> list[AppShared]:
    """A demo's visitor from another computer gets none of the operator's sharing."""
    policy = admin_policy()
    if request.share or request.share_phone is not None:
        policy.require("sharing", remedy="Start the run without sharing.")
    if request.share_phone not in (None, phone.serial):
        raise UserError(f'This run is on phone {phone.serial}, not on "{request.share_phone}". Nothing was shared.')
    shared = [AppShared(package=package_named(phone, name), by="option") for name in request.share]
    shared += [AppShared(package=None, by="option")] * bool(request.share_phone)
    if policy.allows("sharing") and not (visitor and settings.is_exposed):
        shared += [AppShared(package=package, by="setting") for package in settings.shared_apps]
        shared += [AppShared(package=None, by="setting")] * (phone.serial in settings.shared_phones)
    return shared


def package_named(phone: Phone, name: str) -> str:
    if package := name.strip() and phone.package_of(name):
        return package
    phone.dump()  # a phone that is away has no apps either, and says so here
    raise UserError(
        f'No single app on phone {phone.serial} is called "{name}", so nothing was shared. '
        "Give the name under its icon, or its package."
    )
