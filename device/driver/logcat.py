"""Keeps the phone-side server out of logcat, where it writes every request, and so all that is typed."""

from .adb import AdbPhone

TAGS = (
    "UIAutomatorStub",  # each request's body
    "uidumper",  # the clipboard and toasts
    "UiObject",  # a text that is set
    "UiObject2",
    "UiDevice",  # each key
    "QueryController",  # the nodes that it meets, with their texts
    "ByMatcher",
    "AccessibilityNodeInfoDumper",  # too long a name before Android 8
)


def silence(adb: AdbPhone) -> bool:
    """Android drops the lines of a tag whose level is S, until it restarts. False if the phone did not take that."""
    commands = [f"setprop log.tag.{tag} S" for tag in TAGS] + [f"getprop log.tag.{TAGS[0]}"]
    return adb.optional("sh", "-c", "; ".join(commands)).split()[-1:] == ["S"]
