import json
import shutil

import pytest

from tests.support import missing


@pytest.fixture(scope="module")
def browser_page():
    """A tab of Chromium with scripting off and no network."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program or missing("no Chromium"))
        yield browser.new_context(java_script_enabled=False, offline=True).new_page()
        browser.close()


@pytest.fixture
def examples_file(tmp_path):
    def write(*rows):
        path = tmp_path / "examples.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path

    return write
