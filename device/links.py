"""Which links may be opened on a phone."""

import re
from urllib.parse import quote, unquote

from .errors import PhoneError

# Not `intent`, `file`, `content` or `javascript`, nor an app's own scheme: those can do more than show something.
SCHEMES = ("https", "http", "geo", "mailto", "tel", "sms", "smsto", "market")
SCHEME = re.compile(r"([a-z][a-z0-9+-]*):(?!\d+(?:/|$))|(tel|sms|smsto):", re.I)  # in "host:80/", a port follows
HOST = re.compile(r"https?://[^\s/\\?#]+(?:[/?#]|$)")


def checked_link(text: str) -> str:
    """The link as it is given to the phone. An address without a scheme is a web page's. Errors never quote it."""
    link = text.strip()
    found = SCHEME.match(link)
    scheme, rest = (found[0][:-1].lower(), link[found.end() :]) if found else ("https", f"//{link}")
    if scheme not in SCHEMES:
        raise PhoneError(f"Only links of these kinds are opened: {', '.join(SCHEMES)}.")
    link = f"{scheme}:{rest}"
    if not (rest and link.isprintable()) or (scheme.startswith("http") and not HOST.match(link)):
        raise PhoneError("The text is not a link. Give an address such as https://example.org.")
    if scheme == "tel" and re.search("[*#]", unquote(rest)):
        raise PhoneError("A number with * or # is a command to the phone, so it is not opened as a link.")
    return link.replace(" ", quote(" "))
