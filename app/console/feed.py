"""Pushes a phone's panels and frames over websockets, which do not count among a browser's six connections."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from ...device.errors import UserError
from ...device.screen.frame import Frame
from ..hub import Hub
from ..runs.station import Station
from .access import owner_of
from .panels import Panels, Selection

FRAMES_IN_FLIGHT = 2
POLL_SECONDS = 0.1  # for what sends no event: a new run, the model's download, the demo's switches


def routes(hub: Hub) -> APIRouter:
    router = APIRouter()

    @router.websocket("/live/panels")
    async def panels(socket: WebSocket, phone: str = "") -> None:
        await _serve(hub, socket, phone, lambda station: _push_panels(socket, Panels(hub, owner_of(socket), station)))

    @router.websocket("/live/screen")
    async def screen(socket: WebSocket, phone: str = "") -> None:
        await _serve(hub, socket, phone, lambda station: _push_frames(socket, station))

    return router


async def _serve(hub: Hub, socket: WebSocket, serial: str, push: Callable[[Station], Awaitable[None]]) -> None:
    await socket.accept()
    try:
        try:
            station = await asyncio.to_thread(hub.station, owner_of(socket), serial or None)
        except UserError as error:
            await socket.send_json({"problem": str(error)})
            await socket.close()
        else:
            await push(station)
    except* (WebSocketDisconnect, ValidationError):
        pass


def _waker(changed: asyncio.Event) -> Callable[[], None]:
    loop = asyncio.get_running_loop()

    def wake() -> None:
        with contextlib.suppress(RuntimeError):  # the server has stopped, and the run must not notice
            loop.call_soon_threadsafe(changed.set)

    return wake


async def _push_panels(socket: WebSocket, panels: Panels) -> None:
    """The page asks for each message, which brings it up to date: a slow one skips states but misses no event."""
    changed, asked = asyncio.Event(), asyncio.Event()

    async def follow_selections() -> None:
        while True:
            panels.selection = Selection.model_validate_json(await socket.receive_text())
            asked.set()
            changed.set()

    async def follow_phones() -> None:
        while True:
            await asyncio.sleep(2)
            await asyncio.to_thread(panels.list_phones)

    await asyncio.to_thread(panels.list_phones)
    with contextlib.ExitStack() as subscription:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(follow_selections())
            tasks.create_task(follow_phones())
            followed = None
            while await asked.wait():
                changed.clear()
                if (session := panels.station.session) and session is not followed:
                    subscription.close()
                    subscription.callback(session.subscribe(_waker(changed)))
                    followed = session
                if panels.stale():
                    asked.clear()
                    await socket.send_json(await asyncio.to_thread(panels.update))
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), POLL_SECONDS)


async def _push_frames(socket: WebSocket, station: Station) -> None:
    """A slow page or link gets fewer frames, never old ones. Only the newest waits, and only in memory."""
    changed = asyncio.Event()
    wake = _waker(changed)
    room = asyncio.Semaphore(FRAMES_IN_FLIGHT)
    newest = b""

    def keep(frame: Frame) -> None:
        nonlocal newest
        newest = frame.data
        wake()

    async def follow_receipts() -> None:
        while True:
            await socket.receive_text()
            room.release()

    with contextlib.ExitStack() as watching:
        watching.callback(station.stream.watch(keep))
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(follow_receipts())
            while await room.acquire() and await changed.wait():
                changed.clear()
                await socket.send_bytes(newest)
