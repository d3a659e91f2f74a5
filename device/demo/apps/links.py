"""The links that the apps open."""

from urllib.parse import parse_qs, unquote, urlsplit

from ..data import PhoneData
from ..system import Page
from . import dialer, messages, wallet

SCHEMES = {"sms": messages.PACKAGE, "smsto": messages.PACKAGE, "tel": dialer.PACKAGE, "wallet": wallet.PACKAGE}


def resolve(data: PhoneData, link: str) -> list[Page]:
    """The pages that a link opens, the front one last, or none if no app takes it. Nothing is sent or dialled."""
    scheme, _, rest = link.partition(":")
    parts = urlsplit(f"link:/{rest.lstrip('/')}")
    path, package = unquote(parts.path).strip("/"), SCHEMES.get(scheme)
    if package == messages.PACKAGE:
        state = {"number": path, "draft": parse_qs(parts.query).get("body", [""])[0]}
        return [Page(package, messages.inbox), *([Page(package, messages.conversation, state)] if path else [])]
    if package == dialer.PACKAGE:
        return [Page(package, dialer.keypad, {"digits": path})]
    if package == wallet.PACKAGE:
        tab, _, reference = path.partition("/")
        found = [{"transaction": each} for each in data.wallet.transactions if each.reference == reference]
        front = Page(package, wallet.tabs, {"tab": tab.title()} if tab.title() in wallet.TABS else {})
        return [front, *(Page(package, wallet.details, state) for state in found)]
    return []
