"""Who gets in. The console is served on loopback, with the settings that it would have elsewhere."""

from contextlib import ExitStack

import httpx
import pytest
from ecoagent.app.console.access import required_token
from ecoagent.app.console.server import serving
from ecoagent.app.hub import Hub
from ecoagent.app.settings import load_settings
from ecoagent.device.demo import DemoAdbServer
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

ROUTES = [
    ("GET", "/"),
    ("GET", "/config"),
    ("GET", "/ui/js/page.js"),
    ("GET", "/runs/1/frames/1"),
    ("GET", "/runs/1/plans/1"),
    ("GET", "/gradio_api/info"),
    ("GET", "/gradio_api/file=settings.json"),
    ("POST", "/gradio_api/queue/join"),
    ("POST", "/gradio_api/upload"),
    ("POST", "/act/reset"),
]
STREAMS = ["/live/panels", "/live/screen"]


@pytest.fixture
def client_of():
    with ExitStack() as stack:

        def client_of(**options):
            settings = load_settings(demo=True, vlm=False, **options)
            url = stack.enter_context(serving(stack.enter_context(Hub(settings)), required_token(settings)))
            return stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=30))

        yield client_of


def streams(client, path, **headers):
    try:
        with connect(f"ws://{client.base_url.netloc.decode()}{path}", additional_headers=headers, proxy=None) as stream:
            stream.send("{}")
            return bool(stream.recv(30))
    except InvalidStatus:
        return False


def test_a_token_is_made_up_whenever_others_can_reach_the_console():
    assert required_token(load_settings()) is None
    for exposed in ({"host": "0.0.0.0"}, {"host": "::"}, {"host_names": ["phones.example"]}):
        one, other = (required_token(load_settings(**exposed)) for _ in range(2))
        assert len(one) >= 32 and one != other


def test_the_token_covers_everything_but_the_health_check(client_of):
    client = client_of(host="0.0.0.0", token="sesame ouvre-toi")
    assert client.get("/healthz").text == "ok"
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        assert {client.request(*route, headers=headers).status_code for route in ROUTES} == {401}
        assert not any(streams(client, path, **headers) for path in STREAMS)
    assert "not the right one" in client.get("/", params={"token": "é"}).text
    assert not client.cookies

    assert all(streams(client, path, Authorization="Bearer sesame ouvre-toi") for path in STREAMS)
    entered = client.get("/", params={"token": "sesame ouvre-toi"})
    assert entered.headers["location"] == "/" and "HttpOnly" in entered.headers["set-cookie"]
    assert 401 not in {client.request(*route).status_code for route in ROUTES}

    assert client.get("/config", headers={"Host": "192.0.2.7:7860"}).status_code != 403
    assert client.get("/config", headers={"Host": "other.example"}).status_code == 403
    refusal = client.post("/act/download", json={"role": "observer"})
    assert refusal.status_code == 400 and "whoever runs this demo" in refusal.text


def test_a_foreign_host_or_origin_is_refused_on_loopback(client_of, data_dir):
    client = client_of()
    own = f"http://{client.base_url.netloc.decode()}"
    origins = ["http://other.example", "http://127.0.0.1:1", "null"]
    foreign = [{"Host": "other.example"}, {"Host": "192.0.2.7"}, {"Host": "[bad"}, {"Sec-Fetch-Site": "cross-site"}]
    for headers in foreign + [{"Origin": origin} for origin in origins]:
        assert {client.request(*route, headers=headers).status_code for route in ROUTES} == {403}
    assert not any(streams(client, path, Origin=origin) for path in STREAMS for origin in origins)

    assert all(streams(client, path, Origin=own) for path in STREAMS)
    assert client.post("/act/reset", headers={"Origin": own}).status_code == 200
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status_code == 200
    for file in data_dir.iterdir():
        assert client.get(f"/gradio_api/file={file}").status_code == 403

    config = client.get("/config").json()
    assert not config["analytics_enabled"] and not config["connect_heartbeat"]


def test_a_page_that_was_on_the_demo_phone_finds_it_after_a_restart():
    with DemoAdbServer() as adb:
        settings = load_settings(adb=adb.address, vlm=False)
        with Hub(settings) as hub:
            serial = hub.station().serial
        with Hub(settings) as hub:
            assert hub.station(serial=serial).demo
