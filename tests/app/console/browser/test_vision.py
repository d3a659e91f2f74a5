"""The vision model's download and its verdicts."""

import threading

from ecoagent.agents.perception.vision import download
from ecoagent.agents.perception.vision.server import ModelServer
from ecoagent.agents.plans import Plan
from ecoagent.agents.request import RunRequest
from playwright.sync_api import expect
from support.browser import OPEN_DISPLAY, OPEN_SETTINGS, button, expect_status, plan
from support.model_server import believes, self_test


def test_the_download_is_asked_once_shows_progress_and_offers_another_model(serve, visit, monkeypatch):
    asked_for, cut = [], threading.Event()

    def half_a_download(model, progress):
        asked_for.append(model)
        progress(2_000_000_000, 4_000_000_000)
        cut.wait(60)
        raise OSError("the connection was cut")

    monkeypatch.setattr(download, "_download", half_a_download)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    console = serve(vlm=True)
    page = visit(console)
    panel = page.locator("#vision")
    expect(panel).to_contain_text("Download the vision model?")
    button(panel, "Not now").click()
    expect(panel).to_contain_text("is not downloaded")
    assert not asked_for

    button(panel, "Download 4.4 GB").click()
    expect(panel.get_by_role("progressbar")).to_have_attribute("value", "0.5")
    cut.set()
    expect(panel).to_contain_text("could not be downloaded")
    other = console.hub.models.status("observer").offers[0].model
    panel.get_by_role("button", name=f"Use {other.split('/')[-1]}").click()
    expect(panel).to_contain_text(f"{other} could not be downloaded")
    assert asked_for == ["Qwen/Qwen2-VL-2B-Instruct", other]
    panel.get_by_text("No vision model").click()
    expect(button(panel, "Try again")).to_be_hidden()


def test_the_model_is_asked_about_a_step_and_its_disagreement_is_marked(serve, visit, provider, monkeypatch):
    monkeypatch.setattr(ModelServer, "fast", False)  # as on a CPU, where it judges only the last step unasked
    provider.will(*self_test(), believes(0.99), "It is the display page.", believes(0.01), "This is a calendar.")
    console = serve(vlm=True, observer_url=provider.url)
    console.hub.models.wait("observer")
    page = visit(console)
    steps = Plan.model_validate(plan(OPEN_SETTINGS, OPEN_DISPLAY))
    console.hub.start(console.hub.station(), RunRequest(task="Open the display settings", plan=steps))
    expect_status(page, "succeeded")
    first, last = page.locator(".step").first, page.locator(".step").last
    expect(last).to_contain_text("It is the display page.")
    expect(last).not_to_contain_text("disagrees")

    button(page, "Ask the vision model about step 1").click()
    for words in ("fail · vision model", "pass · tree", "disagrees", "This is a calendar."):
        expect(first).to_contain_text(words)
