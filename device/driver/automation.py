"""uiautomator2's server on the phone, reached so that a read is retried and an action is sent only once."""

import atexit
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from typing import Any, TypeVar

from uiautomator2 import core, exceptions

from ..errors import OutcomeUnknown, PhoneError, PhoneLost
from . import logcat
from .adb import ADB_FAULTS, AdbPhone, NotSent
from .waiting import wait_for

T = TypeVar("T")

FAULTS = (exceptions.BaseException, HTTPException, *ADB_FAULTS)
RETRY_PAUSES = (0.0, 0.05, 0.3, 1.0)  # seconds before each attempt at a read

# Its debug records hold every payload, and so whatever is typed.
core.logger.addFilter(lambda record: record.levelno > logging.DEBUG)


class Automation(core.BasicUiautomatorServer):
    """The library's exceptions quote the call's parameters, so none of them is passed on or chained."""

    def __init__(self, adb: AdbPhone) -> None:
        self.adb = adb
        self.is_logged = True  # its requests reach logcat
        self._closed = False
        self._acting = threading.Lock()  # the phone would interleave two gestures
        self._starting = threading.Lock()
        self._launch(lambda: super(Automation, self).__init__(adb))
        atexit.unregister(self.stop_uiautomator)  # the server ends with its stream anyway

    def start_uiautomator(self) -> None:
        self.is_logged = not logcat.silence(self.adb)  # each time, since the phone may have restarted
        super().start_uiautomator()

    def jsonrpc_call(self, method: str, params: Any = None, timeout: float = 0) -> Any:
        """One attempt. The stock method restarts the server and sends the call again, whatever it was."""
        if process := self._process:
            process._output.clear()  # the server's log: it grows for ever and repeats the clipboard
        return core._jsonrpc_call(self.adb, core.DEFAULT_SERVER_PORT, method, params or {}, timeout, False)

    def read(self, method: str, *params: Any) -> Any:
        """A call that is safe to repeat. None if the server is well but refuses it."""

        def call() -> Any:
            with suppress(exceptions.RPCError):
                return self.jsonrpc_call(method, params)

        return self._retried(call)

    def read_shell(self, *command: str) -> str:
        return self._retried(lambda: self.adb.shell2(command).output)

    def act(self, method: str, *params: Any) -> Any:
        return self._once(lambda: self.jsonrpc_call(method, params))

    def offer(self, method: str, *params: Any) -> bool:
        """An action that not every server or app supports. False if it was refused."""

        def call() -> bool:
            with suppress(exceptions.RPCError):
                return self.jsonrpc_call(method, params) is not False
            return False

        return self._once(call)

    def act_shell(self, *command: str) -> str | None:
        """The command's output, or None if it failed."""
        result = self._once(lambda: self.adb.shell2(command))
        return None if result.returncode else result.output

    def revive(self, restart: bool) -> None:
        with self._starting:
            if self._closed:
                raise PhoneLost(f"The connection to the phone {self.adb.serial} has been closed.")
            self.adb.server.require(str(self.adb.serial))
            if restart:
                self.stop()
                wait_for(lambda: not self._check_alive(), 0.5)
            self._launch(self.start_uiautomator)

    def close(self, whoever_started_it: bool) -> None:
        """For good: a late read must not open the server to the network again."""
        self._closed = True
        self.stop(whoever_started_it)

    def stop(self, whoever_started_it: bool = True) -> None:
        with suppress(*FAULTS):
            self.stop_uiautomator(wait=False)
            if whoever_started_it and self._check_alive():
                self.adb.optional("pkill", "-f", "com.wetest.uia2.Main")

    def _check_alive(self) -> bool:
        with suppress(*FAULTS):
            return super()._check_alive()
        return False

    def _retried(self, call: Callable[[], T]) -> T:
        deadline = time.monotonic() + 2 * self.adb.timeout
        broken = False
        for attempt, pause in enumerate(RETRY_PAUSES):
            if time.monotonic() > deadline:
                break
            time.sleep(pause)
            try:
                if attempt:
                    self.revive(restart=broken or attempt > 1)
                return call()
            except PhoneLost:
                continue
            except FAULTS as fault:
                broken = isinstance(fault, TimeoutError | exceptions.UiAutomationNotConnectedError)
        raise self._lost()

    def _once(self, call: Callable[[], T]) -> T:
        with self._acting:
            try:
                return call()
            except FAULTS as fault:
                sent, forbidden = not isinstance(fault, NotSent), "INJECT_EVENTS" in str(fault)
        if not sent:
            raise self._lost()
        if forbidden:
            raise PhoneError(
                'The phone forbids simulated input. In its developer options, switch on "USB debugging (Security '
                'settings)" or "Disable permission monitoring".'
            )
        raise OutcomeUnknown("The phone did not confirm the action, so it may or may not have happened.")

    def _launch(self, start: Callable[[], None]) -> None:
        try:
            return start()
        except FAULTS as fault:
            taken = isinstance(fault, exceptions.AccessibilityServiceAlreadyRegisteredError)
        self.stop_uiautomator(wait=False)
        if taken:
            raise PhoneError(
                f"Another automation tool, such as Appium or Maestro, is using the phone {self.adb.serial}. "
                "Stop that tool, or restart the phone."
            )
        raise self._lost()

    def _lost(self) -> PhoneLost:
        try:
            self.adb.server.require(str(self.adb.serial))
        except PhoneLost as explained:
            return explained
        return PhoneLost(f"The phone {self.adb.serial} is not answering. Check its cable or Wi-Fi, or restart it.")
