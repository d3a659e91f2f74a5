"""Changes what the demo phone answers, on its side of the socket, to stand for other makes of phone."""

import re

from ecoagent.device.demo import shell
from ecoagent.device.demo.automation import Automation

# All that the stock uiautomator2 client ever asks of a phone.
BASIC_COMMANDS = (
    r"toybox md5sum |pm list packages ''; echo|monkey -p |am start -a .*; echo|getprop |wm size$|screencap -p"
    r"|dumpsys (window windows|display|SurfaceFlinger --display-id)$"
)


class Wire:
    def __init__(self, monkeypatch):
        self._patch = monkeypatch.setattr

    def shell(self, pattern, output, status=0):
        """Commands that match print `output`, which may be a function of the command. Returns the list of them."""
        usual, received = shell.run, []

        def run(phone, command):
            if not re.match(pattern, command):
                return usual(phone, command)
            received.append(command.removesuffix(shell.EXIT_MARKER))
            printed = output(command) if callable(output) else output
            marker = f"\nX4EXIT:{status}\n" if command.endswith(shell.EXIT_MARKER) else ""
            return (printed if isinstance(printed, bytes) else printed.encode()) + marker.encode()

        self._patch(shell, "run", run)
        return received

    def rpc(self, method, reply):
        """`reply(usual)` gives the result or error fields; calling `usual()` lets the call land and gives its own."""
        answer = Automation.answer

        def changed(server, request):
            if request["method"] != method:
                return answer(server, request)
            return {"jsonrpc": "2.0", "id": request["id"], **reply(lambda: answer(server, request))}

        self._patch(Automation, "answer", changed)

    def only_the_basics(self):
        self.shell(f"(?!{BASIC_COMMANDS})", "", status=127)
        self.rpc("setText", lambda _: {"error": {"code": -32601, "message": "method not found"}})


def java_error(name):
    return {"error": {"code": -32001, "message": name, "data": f"{name}\n\tat com.wetest.uia2.Main"}}


def sent(demo, method):
    """The parameters of each such call that reached the phone."""
    return [call.params for call in [*demo.calls] if call.method == method]


def commands(demo):
    return [" ".join(words) for words in sent(demo, "shell")]
