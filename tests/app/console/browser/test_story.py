"""A first visit, with no phone, key or vision model."""

from ecoagent.app.demo.samples import SAMPLES
from playwright.sync_api import expect
from support.browser import button, card, expect_status, task_box


def test_a_sample_runs_fails_a_step_is_replanned_and_shows_what_was_sent(serve, visit):
    console = serve()
    page = visit(console)
    expect(page.locator("#requests")).to_contain_text("sample tasks get recorded replies")
    page.get_by_role("combobox", name="Sample tasks").click()
    page.get_by_role("option", name=SAMPLES[-1].title).click()
    expect(task_box(page)).to_have_value(SAMPLES[-1].task)
    page.locator(".samples").get_by_text(SAMPLES[0].title).click()
    expect(page.locator(".going")).to_have_text(console.hub.preview(console.hub.station(), SAMPLES[0].task).cloud_task)
    button(page, "Run").click()
    button(card(page, "plan"), "Approve").click()

    button(card(page, "risky"), "Allow once").click()
    replan = card(page, "replan")
    session = console.hub.station().session
    state = session.snapshot()
    expect(replan).to_contain_text(state.setback.judged.judgement.evidence)
    expect(page.locator(".step.pass").first).to_contain_text("pass · tree")
    expect(page.locator(".step.fail")).to_have_count(1)
    expect(page.locator("#requests")).to_contain_text("Recorded replies")
    for part in (page.locator("#screen"), button(replan, "Approve"), page.locator("#plan"), page.locator("#requests")):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".step.added").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    button(replan, "Approve").click()
    button(card(page, "risky"), "Allow once").click()
    expect_status(page, "succeeded")
    sent = [event for event in console.hub.store.events(session.id) if event.kind == "request_sent"]
    page.get_by_text("Exact bytes").click()
    expect(page.locator("#requests .wire")).to_be_visible()
    assert page.locator("#requests .wire").text_content() == sent[-1].body
    expect(page.locator(".totals")).to_contain_text(f"Cloud calls{len(sent)}")
    assert page.evaluate("document.querySelector('#screen').framesShown") > 1
