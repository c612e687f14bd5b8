"""Every screen in Firefox. Playwright drives only its own build, so this uses Marionette."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.support import ROOT, missing
from tests.web.server import TOKEN, serving


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector, text=""):
        """Waits for an element that shows and has the text."""

        def shown(driver):
            found = driver.find_elements(By.CSS_SELECTOR, selector)
            return next((it for it in found if it.is_displayed() and text in it.text), None)

        passing = (NoSuchElementException, StaleElementException)
        return Wait(self.driver, 60, 0.05, passing).until(shown, message=f"{selector}: {text}")

    def holds(self, expression):
        """Waits for it. `stored` is the stored page's document."""
        script = (
            f"const stored = document.querySelector('iframe')?.contentDocument; return {expression}"
        )
        Wait(self.driver, 60, 0.05).until(lambda it: it.execute_script(script), message=expression)

    def click_stored(self, selector, text):
        self.holds("stored?.querySelectorAll('head > style').length === 2")
        self.driver.switch_to_frame(self.find("iframe"))
        self.find(selector, text).click()
        self.driver.switch_to_frame()


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or missing("no Firefox")
    driver = Marionette(
        bin=program,
        headless=True,
        port=0,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
        prefs={"network.dns.disabled": True},  # or it would call its makers
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        yield Firefox(driver)
    finally:
        driver.cleanup()
        driver.instance.close(clean=True)


@pytest.mark.long
def test_a_tour_of_every_screen(firefox, tmp_path):
    folder = tmp_path / "start"
    for name in ("hotels", "shop"):
        shutil.copytree(ROOT / "examples" / name, folder / name)
    about = folder / "hotels/about.html"
    about.write_text(about.read_text() + "<link rel=stylesheet href=a.css><img src=a.svg alt=''>")
    (folder / "hotels/a.css").write_text("h1 { margin-bottom: 2000px }")
    (folder / "hotels/a.svg").write_text(
        "<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7'/>"
    )
    find, holds = firefox.find, firefox.holds
    with serving(tmp_path / "test.db", token=TOKEN, folder=folder) as server:
        firefox.driver.navigate(server.url)
        find("[name=token]").send_keys(TOKEN, Keys.ENTER)
        find("main a", "Add a site").click()
        find(".adding .check input").click()
        find(".adding input").send_keys(".", Keys.ENTER)
        find("main h2", "Added shop")
        find("#find")

        find("nav a", "Sites").click()
        find(".chip", "Broken links").click()
        find("tbody a", "about.html").click()
        find(".spotlight", "1 of 1")
        holds("stored.scrollingElement.scrollTop > 1000 && stored.images[0].naturalWidth === 7")
        find(".switcher button", "Text").click()
        holds("stored?.querySelector('h1') && !stored.querySelector('nav')")

        find("#find").click()
        find("[role=search] input").send_keys("heath")
        find(".hits b", "Heather Inn").click()
        holds("stored?.querySelector('mark')?.textContent === 'Heather'")
        firefox.click_stored("a", "Highmoor")
        find("h1", "Hotels in Highmoor")
        find("a", "Show on the map").click()
        find(".panel", "Level 1")
        find("canvas").send_keys(Keys.ARROW_RIGHT)
        find(".panel", "Level 2")

        firefox.driver.navigate(f"{server.url}/teach?site=hotels&page=highmoor/heather-inn.html")
        firefox.click_stored("stored-text", "68 EUR")
        find(".naming [placeholder]").send_keys("price", Keys.ENTER)
        find(".fields option", "number").click()
        find(".trial th", "price (number)")
        find(".saving input").send_keys("prices", Keys.ENTER)
        find(".saving", "It finds 6 records")

        find("nav a", "Cypher").click()
        find(".recipes a", "as a graph").click()
        holds("document.querySelector('.graph text[x]')")
        find("nav a", "Compare").click()
        find(".switcher button", "All sites").click()
        find(".cluster a", "to shop").click()
        find("tbody", "Level 0")
        firefox.driver.navigate(f"{server.url}/compare?old=hotels&new=shop")
        find(".kinds", "removed")
