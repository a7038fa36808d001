import os
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Error, Locator, Page

HERE = Path(__file__).parent
# The folder that the tests were exported from.
PROJECT = HERE.parent.parent


def secret(name: str) -> str:
    if not os.environ.get(name):
        raise RuntimeError(f"Set the environment variable {name}.")
    return os.environ[name]


def until(page: Page, what: str, problem: Callable[[], str]) -> None:
    """Waits until `problem` finds nothing wrong."""
    deadline = time.monotonic() + 10
    while True:
        try:
            found = problem()
        except Error as error:
            found = error.message
        if not found:
            return
        assert time.monotonic() < deadline, f"{what}: {found}"
        page.wait_for_timeout(50)


def expect_cookie(page: Page, name: str, value: str | None = None) -> None:
    def problem() -> str:
        fits = any(one["name"] == name and value in (None, one["value"]) for one in page.context.cookies())
        return "" if fits else "it is missing, or has another value"

    until(page, f"the cookie {name}", problem)


def preferring(whole: Locator, part: Locator) -> Locator:
    """The elements that have all of a name or, on a page with none, those that have it as a part."""
    return whole.or_(whole.page.locator("html", has_not=whole).locator(part))


def upload(control: Locator, file: str) -> None:
    """Takes a file input, or a button that opens one."""
    if control.get_attribute("type") == "file":
        return control.set_input_files(PROJECT / file)
    with control.page.expect_file_chooser() as chooser:
        control.click()
    chooser.value.set_files(PROJECT / file)


def download(control: Locator) -> str:
    """Clicks, and returns the name of the file that comes."""
    with control.page.expect_download() as file:
        control.click()
    return file.value.suggested_filename


class Checks:
    """The checks in checks.js, which runs in the page."""

    def __init__(self, page: Page, axe: bool = False) -> None:
        self.page = page
        for script in ["axe.min.js", "checks.js"] if axe else ["checks.js"]:
            page.add_init_script(path=HERE / script)

    def expect(self, name: str, *args: str) -> None:
        until(self.page, name, lambda: self.page.evaluate("call => tester.problem(...call)", [name, list(args)]))

    def expect_of(self, elements: Locator, name: str, *args: str) -> None:
        ask = "(found, call) => tester.problem(...call, found)"
        until(self.page, name, lambda: elements.evaluate_all(ask, [name, list(args)]))

    def act(self, name: str, *args: str) -> str:
        return self.page.evaluate("call => tester.act(...call)", [name, list(args)])

    def follow_popup(self) -> None:
        """Loads the address of the tab that the page opened."""
        until(self.page, "another tab", lambda: "" if self.act("popup") else "none was opened")
        self.page.goto(self.act("popup"))

    def tab_through_page(self) -> None:
        """Fails if the focus is trapped."""
        while key := self.act("nextKey"):
            self.page.keyboard.press(key)
