"""Editing, publishing and pausing tables."""

from playwright.sync_api import expect

from tests.support.playing import refused

H17 = "Dealer hits soft 17"


def test_an_edit_shows_its_odds_and_is_published_once(sqlite_server, open_console):
    console = open_console("tables/standard")
    edge, chart = console.region("House edge"), console.region("Strategy chart")
    soft_19 = chart.locator("tbody").nth(1).get_by_role("row").filter(has_text="19")
    against_6 = soft_19.get_by_role("cell").nth(4)
    expect(against_6).to_have_text("S")

    console.field(H17).check()
    console.fill("Maximum bet", " 500.50 ")
    console.fill("Mixed pair", "6")
    expect(edge).to_contain_text("0.6902% → becomes 0.9113%")
    expect(edge).to_contain_text("Perfect Pairs0.0000% → becomes 3.8462%")
    expect(against_6).to_have_accessible_name("double, or else stand (was stand)")
    assert sqlite_server.anyone.config()["version"] == 1

    lost = console.lose_answers("**/admin/tables/standard", times=1)
    console.click("Review and publish")
    console.fill("Reason (optional)", "Match the floor")
    console.confirm()
    config = sqlite_server.anyone.config()
    assert len(lost) == 1
    assert (config["version"], config["limits"]["max_bet"]) == (2, "500.5")
    assert config["rules"]["dealer_hits_soft_17"]

    console.page.get_by_role("link", name="Version history").click()
    newest = console.rows("Versions").first
    for text in (f"{H17} No → becomes Yes", "Mixed pair 6 to 1 → becomes 5 to 1", "the floor"):
        expect(newest).to_contain_text(text)


def test_a_late_answer_never_replaces_a_newer_one(open_console):
    console = open_console("tables/standard")
    page, held = console.page, []
    # Without cancellation, only the console's own check keeps the late answer out.
    page.evaluate("() => { AbortSignal.any = () => undefined; }")
    page.route("**/admin/odds", lambda route: held.append(route), times=1)
    with page.expect_request("**/admin/odds"):
        console.fill("Blackjack pays", "2.2")
    console.fill("Blackjack pays", "2.5")
    console.field(H17).check()
    expect(console.region("House edge")).to_contain_text("0.9113%")

    with page.expect_request_finished():
        held[0].continue_()
    console.click("Review and publish")
    expect(console.dialog).to_contain_text("0.6902% → becomes 0.9113%")


def test_a_rival_change_is_shown_and_kept(sqlite_server, open_console):
    console = open_console("tables/standard")
    console.fill("Minimum bet", "5")
    sqlite_server.operator.change_table("standard", limits={"max_bet": "2000"})
    console.click("Review and publish")
    console.button("Publish").dblclick(delay=150)
    expect(console.dialog.get_by_role("alert")).to_contain_text("10,000 → becomes 2,000")
    assert sqlite_server.anyone.config()["version"] == 2

    console.confirm()
    limits = sqlite_server.anyone.config()["limits"]
    assert (limits["min_bet"], limits["max_bet"]) == ("5", "2000")


def test_mistakes_are_named_and_a_player_advantage_needs_consent(sqlite_server, open_console):
    console = open_console("tables/standard")
    for typed, problem in (("3:2", "such as 2.5"), ("1.5", "1.5 is below “A win pays”")):
        console.fill("Blackjack pays", typed)
        expect(console.region("Payouts")).to_contain_text(problem)
        console.click("Review and publish")
        expect(console.field("Blackjack pays")).to_be_focused()

    console.fill("Blackjack pays", "3")
    console.fill("Minimum bet", "20000")
    console.click("Review and publish")
    console.submit()
    expect(console.dialog).to_contain_text("Maximum bet: 10000 is below “Minimum bet”")
    console.click("Cancel")

    console.fill("Minimum bet", "1")
    console.click("Review and publish")
    console.submit()
    expect(console.dialog.get_by_role("alert")).to_contain_text("The main bet has an edge of -1.5")
    console.click("Publish anyway")
    assert sqlite_server.anyone.config()["version"] == 1
    console.dialog.get_by_role("checkbox").check()
    console.confirm()
    assert sqlite_server.anyone.config()["rules"]["blackjack_multiplier"] == "3"


def test_a_new_table_is_made_paused_and_resumed(sqlite_server, open_console):
    console = open_console("new-table")
    console.fill("Name", "standard")
    expect(console.region("Table")).to_contain_text("A table has this name already.")
    console.fill("Name", "vip")
    console.page.get_by_label("Give back").check()
    console.fill("Daily allowance", "250")
    console.click("Review and publish")
    console.confirm()
    assert sqlite_server.anyone.config("vip")["rebate"]["daily_allowance"] == "250"

    player = sqlite_server.player()
    console.click("Pause table")
    console.fill("Reason", "Maintenance")
    console.fill("Until (UTC, optional)", "2099-01-31T18:00")
    console.confirm()
    with refused(409, "table_paused", "until 2099-01-31T18:00:00.000Z: Maintenance"):
        player.deal("1", "vip")
    console.click("Resume table")
    console.confirm()
    assert player.deal("1", "vip")["table"] == "vip"
