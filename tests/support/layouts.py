"""Small screens from one line of text, such as "dialog: Delete it?; [Cancel]; *[OK]".

A part is a text, a #heading, a [button] or a {filled field}; in a list it is a row, with / between its lines. The part
with a star is the one that is touched.
"""

from xml.sax.saxutils import quoteattr

from ecoagent.device.screen import Box
from ecoagent.device.screen.hierarchy import parse_screen

BARS = "".join(
    f'<node package="com.android.systemui" bounds="{bounds}"/>' for bounds in ("[0,0][1000,60]", "[0,1950][1000,2000]")
)


def node(kind, box, inside="", **attributes):
    attributes |= {"class": f"android.widget.{kind}", "bounds": "[{},{}][{},{}]".format(*box)}
    listed = " ".join(f"{name.replace('_', '-')}={quoteattr(value)}" for name, value in attributes.items())
    return f"<node {listed}>{inside}</node>"


def dump(line, package="org.example", **touched):
    """The hierarchy and the starred point. `touched` gives that node further attributes."""
    layout, _, parts = line.partition(": ")
    nodes, rows, point, left = "", "", None, 700
    for index, starred in enumerate(parts.split("; ")):
        part, top = starred.removeprefix("*"), (600 if layout == "dialog" else 100) + 150 * index
        box, more = Box(100, top, 900, top + 140), touched if part != starred else {}
        if layout == "chat" and part[0] in "[{":
            box = Box(0, 1800, 700, 1940) if part[0] == "{" else Box(left, 1800, left := left + 150, 1940)
        if part[0] == "[":
            nodes += node("Button", box, **{"text": part[1:-1], "clickable": "true"} | more)
        elif part[0] == "{":
            nodes += node("EditText", box, **{"text": part[1:-1], "hint": "", "clickable": "true"} | more)
        elif layout == "list" and part[0] != "#":
            cells = enumerate(part.split("/"))
            lines = [node("TextView", (100, top + 45 * n, 900, top + 45 * n + 45), text=text) for n, text in cells]
            rows += node("LinearLayout", box, "".join(lines), clickable="true", **more)
        else:
            nodes += node("TextView", box, text=part.removeprefix("#"))
        point = box.centre if part != starred else point
    nodes += node("ListView", (0, 240, 1000, 1900), rows) if rows else ""
    window = (80, 580, 920, 1400) if layout == "dialog" else (0, 0, 1000, 2000)
    return f"<hierarchy>{BARS}{node('FrameLayout', window, nodes, package=package)}</hierarchy>", point


def laid_out(line, **options):
    xml, point = dump(line, **options)
    return parse_screen(xml.encode()), point
