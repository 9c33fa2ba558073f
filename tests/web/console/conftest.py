"""A signed-in console, on a server of its own."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=15_000)


class Console:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.dialog = page.get_by_role("dialog")

    def go(self, place):
        self.page.goto(f"{self.server.url}/admin/#/{place}")

    def sign_in(self, key):
        self.fill("Operator key", key)
        self.page.keyboard.press("Enter")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def fill(self, label, text):
        self.field(label).fill(text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def submit(self):
        self.dialog.get_by_role("button").last.click()

    def confirm(self):
        self.submit()
        expect(self.dialog).to_have_count(0)

    def region(self, name):
        return self.page.get_by_role("region", name=name)

    def rows(self, name):
        return self.page.get_by_role("group", name=name, exact=True).locator("tbody tr")

    def lose_answers(self, pattern, times=None):
        """The server acts on these requests, but the page never hears. Returns their headers."""
        lost = []

        def lose(route):
            route.fetch()
            lost.append(route.request.headers)
            route.abort()

        self.page.route(pattern, lose, times=times)
        return lost


@pytest.fixture
def open_console(sqlite_server, new_page):
    def open_at(place, signed_in=True, **options):
        console = Console(new_page(**options), sqlite_server)
        console.go(place)
        if signed_in:
            console.sign_in(sqlite_server.operator.token)
            expect(console.button("Sign out")).to_be_visible()
        return console

    return open_at
