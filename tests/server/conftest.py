import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

FLAGS = ("--disable-background-networking", "--disable-component-update", "--disable-sync")

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)  # Or else Playwright's own.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        errors, opened = [], context.new_page()
        opened.set_default_timeout(120_000)
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("console", lambda m: "-src" in m.text and errors.append(m))  # By the CSP.
        yield opened
        assert not errors
