"""What an operator does reaches the player as a sentence."""

from playwright.sync_api import expect

from tests.web.table.seat import LOW_HAND, WINNING_HAND

MARKUP = "<img src=x onerror=alert(1)><b>why"


def test_a_rule_edited_in_the_console_is_played_at_the_table(seat):
    seat.rig(WINNING_HAND)
    console = seat.page.context.new_page()
    console.goto(f"{seat.server.url}/admin/#/tables/standard")
    console.get_by_label("Operator key").fill(seat.server.operator.token)
    console.get_by_role("button", name="Sign in").click()
    console.get_by_label("Late surrender").check()
    console.get_by_role("button", name="Review and publish").click()
    console.get_by_role("button", name="Publish", exact=True).click()
    expect(console.get_by_text("Published standard as version 2.")).to_be_visible()

    seat.deal()
    change = seat.panel.get_by_role("row", name="Late surrender").get_by_role("cell")
    expect(change).to_have_text(["No", "Yes"])
    seat.press("Rotate seeds and play on")
    seat.deal(WINNING_HAND)
    seat.press("Surrender")
    expect(seat.result).to_have_text("Surrender −5")
    assert [(each["version"], each["amount_won"]) for each in seat.rounds()] == [(2, "5")]


def test_changed_rules_are_shown_before_anything_is_dealt_under_them(seat):
    seat.deal(WINNING_HAND, amount="12")
    seat.server.operator.change_table("standard", rules={"blackjack_multiplier": "2.2"})
    seat.press("Stand", "Deal")
    change = seat.panel.get_by_role("row", name="Blackjack pays").get_by_role("cell")
    expect(change).to_have_text(["3 to 2", "6 to 5"])
    seat.press("Not now")
    seat.reload()
    seat.press("Deal")
    expect(change).to_have_text(["3 to 2", "6 to 5"])
    assert len(seat.rounds()) == 1

    seat.press("Rotate seeds and play on")
    expect(seat.button("Fairness: 1 verified")).to_be_visible()
    seat.press("Deal")
    assert [(each["version"], each["amount"]) for each in seat.rounds()] == [(2, "12"), (1, "12")]


def test_paused_locked_short_of_funds_and_revoked(seat):
    operator, account = seat.server.operator, f"/admin/players/{seat.player.id}"
    operator.post("/admin/tables/standard/pause", {"reason": MARKUP})
    seat.deal()
    expect(seat.notices).to_have_text(f"This table is paused: “{MARKUP}”.")

    operator.post("/admin/tables/standard/resume", {})
    operator.post(f"{account}/lock", {"kind": "self_exclusion", "reason": "As you asked"})
    seat.deal()
    expect(seat.notices).to_have_text("You have excluded yourself from play: “As you asked”.")

    operator.post(f"{account}/unlock", {"kind": "self_exclusion"})
    seat.server.credit(seat.player, "-996")
    seat.deal()
    expect(seat.notices).to_contain_text("Your balance does not cover that.")
    expect(seat.balance).to_have_text("4")
    assert seat.rounds() == []

    operator.post(f"{account}/revoke-tokens", {})
    seat.bet("1")
    seat.button("Deal").click()
    expect(seat.page.get_by_role("alert")).to_contain_text("Your session has ended")
    expect(seat.page.get_by_role("button")).to_have_count(0)


def test_void_and_forced_rounds(seat):
    operator = seat.server.operator
    seat.deal(WINNING_HAND)
    operator.void(seat.rounds()[0]["id"], MARKUP)
    seat.press("Hit")
    expect(seat.result).to_contain_text(
        f"The house voided this round: “{MARKUP}”. The stakes of 10 USD were returned. "
        "On standing, it would have paid 20 USD."
    )
    expect(seat.balance).to_have_text("1,000")

    seat.deal(LOW_HAND)
    seat.server.clock.advance(hours=25)
    operator.post(f"/admin/rounds/{seat.rounds()[0]['id']}/finish", {})
    seat.reload()
    expect(seat.result).to_contain_text("so the house finished it by standing")
    seat.rotate()
    expect(seat.button("Fairness: 2 verified")).to_be_attached()
    expect(seat.report).to_contain_text("The house voided or finished 1 round")
    seat.close_panel()

    seat.press("History", "Round void")
    expect(seat.panel.get_by_text(MARKUP)).to_be_visible()
    expect(seat.page.locator("main img, dialog img")).to_have_count(0)
