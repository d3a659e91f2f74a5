"""Driving the console in a browser, as an operator would."""

from playwright.sync_api import expect


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def run_task(page, task):
    page.get_by_placeholder("What should the phone do?").fill(task)
    button(page, "Run").click()


def expect_status(page, status):
    expect(page.locator("#stage [data-status]")).to_have_attribute("data-status", status)
