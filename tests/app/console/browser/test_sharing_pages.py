from ecoagent.app.settings import load_settings
from playwright.sync_api import expect
from support.browser import button, card, choose_mode, eventually, expect_status, open_tab, plan, run_task


def test_an_app_is_shared_audited_and_stopped_and_a_policy_hides_the_offers(planned, provider, tmp_path, monkeypatch):
    page = planned.page
    provider.will(
        plan({"action": "open_app", "text": "Notes"}, {"action": "look"}),
        plan({"action": "reveal", "text": "<TEXT_1> <TEXT_2>"}),
        plan({"action": "give_up", "text": "That is all."}),
    )
    choose_mode(page, "Ask only when risky")
    run_task(page, "Look")
    expect(card(page, "release")).to_contain_text("com.android.notes")
    button(page, "Always share it, on every phone").click()
    expect_status(page, "failed")
    open_tab(page, "Audit")
    expect(page.locator("#tab-audit")).to_contain_text("is shared with the planner always, by the operator's answer")
    expect(page.locator("#tab-audit")).to_contain_text("shared with its app")

    open_tab(page, "Setup")
    privacy = page.locator("#setup-privacy")
    button(page, "Stop sharing com.android.notes").click()
    expect(privacy).to_contain_text("Nothing is shared.")
    for words, action, outcome in (
        ("all", "Share this whole phone", "No phone has the serial"),
        (planned.station.serial, "Share this whole phone", "Every app on phone"),
        ("Clock", "Always share this app", "com.google.android.deskclock"),
    ):
        page.get_by_label("App or test phone to share").fill(words)
        button(page, action).click()
        expect(privacy).to_contain_text(outcome)
    saved = load_settings()
    assert (saved.shared_apps, saved.shared_phones) == (["com.google.android.deskclock"], [planned.station.serial])

    (policy := tmp_path / "policy.toml").write_text("endpoints = []\nsharing = false\nscreenshots = false")
    monkeypatch.setenv("ECOAGENT_POLICY_FILE", str(policy))
    page.reload()
    open_tab(page, "Console")
    expect(page.get_by_label("Allow risky actions")).to_be_visible()
    expect(page.get_by_label("Send the first screenshot")).to_be_hidden()
    run_task(page, "Look")
    expect(page.get_by_text("policy.toml does not allow")).to_be_visible()
    open_tab(page, "Setup")
    expect(privacy).to_contain_text("forbids sharing, screenshots")
    for offer in (button(page, "Always share this app"), button(page, "Ollama"), page.get_by_label("Alone (paper)")):
        expect(offer).to_be_hidden()
    button(page, "Save models").click()
    eventually(page, lambda: "trusted_hosts" in (saved.data_dir / "settings.json").read_text())
