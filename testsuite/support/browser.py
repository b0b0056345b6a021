# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian's Chromium on lbhoad's page, worked by the keyboard alone."""

import contextlib
import os
import time
from pathlib import Path

from selenium.webdriver import ActionChains, Chrome, ChromeOptions, Keys
from selenium.webdriver.chrome.service import Service

MOST_TABS = 60


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get(url)
        self.wait_until_loaded()

    def script(self, body, *arguments):
        return self.driver.execute_script(body, *arguments)

    def texts(self, selector):
        body = "return [...document.querySelectorAll(arguments[0])]"
        return self.script(f"{body}.map((each) => each.innerText)", selector)

    def text(self, selector="body"):
        return "\n".join(self.texts(selector))

    def facts(self):
        """In one reading, as the page may be redrawn between two."""
        texts = self.texts("dt, dd")
        return dict(zip(texts[::2], texts[1::2], strict=True))

    def wait_for(self, condition, what, timeout_sec=90):
        deadline = time.monotonic() + timeout_sec
        while not (value := condition()):
            assert time.monotonic() < deadline, f"no {what} in:\n{self.text()[:3000]}"
            time.sleep(0.1)
        return value

    def wait_for_text(self, text, selector="body"):
        self.wait_for(lambda: text in self.text(selector), repr(text))

    def wait_until_loaded(self, heading=""):
        self.wait_for(
            lambda: (
                self.texts("h1")
                and self.text("h1").startswith(heading)
                and not self.texts("[aria-busy]")
            ),
            f"view {heading}",
        )

    def focused(self):
        """The name that a screen reader would give."""
        return self.driver.switch_to.active_element.accessible_name

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def tab_to(self, name):
        seen = []
        while not (focused := self.focused()).startswith(name) or not seen:
            assert len(seen) < MOST_TABS, f"Tab reaches no {name!r}, only {seen}"
            seen.append(focused)
            self.press(Keys.TAB)

    def choose(self, name, heading=None):
        """Follows a link or presses a button, which may lead to another view."""
        self.tab_to(name)
        self.press(Keys.ENTER)
        if heading:
            self.wait_until_loaded(heading)

    def fill(self, name, text):
        """Tab selects what the field holds, so this replaces it."""
        self.tab_to(name)
        self.press(text or Keys.BACKSPACE)

    def sign_in(self, token):
        self.choose("Sign in")
        self.press(token.strip(), Keys.ENTER)
        self.wait_for_text("Sign out", "header")
        self.wait_until_loaded()

    def look(self, name):
        """Checks a view, and saves it if LBHOA_TEST_PICTURES names a folder."""
        if folder := os.environ.get("LBHOA_TEST_PICTURES"):
            self.driver.save_screenshot(str(Path(folder, f"{name}.png")))
        root = "document.documentElement"
        assert self.script(f"return {root}.scrollWidth <= {root}.clientWidth")
        slips = {"null", "undefined", "NaN", "NaN%", "false", "[object"}
        assert not slips & set(self.text().split()), self.text()

    def errors(self):
        """Exceptions and breaches of the security policy; not refused requests."""
        return [
            entry["message"]
            for entry in self.driver.get_log("browser")
            if entry["level"] == "SEVERE"
            and not (entry["source"] == "network" and "/api/" in entry["message"])
        ]


@contextlib.contextmanager
def chromium():
    options = ChromeOptions()
    options.binary_location = "/usr/bin/chromium"
    for argument in (
        "--headless",
        "--window-size=1280,900",
        # Its sandbox refuses root, and needs namespaces that a chroot lacks.
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-gpu",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(argument)
    with Chrome(service=Service("/usr/bin/chromedriver"), options=options) as driver:
        browser = Browser(driver)
        yield browser
        assert browser.errors() == []
