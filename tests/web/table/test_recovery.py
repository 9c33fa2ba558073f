"""Reloads, lost answers, double clicks and second tabs never cost or draw anything twice."""

from playwright.sync_api import expect

from tests.web.table.seat import DEAL, LOW_HAND, ROTATE, WINNING_HAND, Seat


def lose_answers(seat, url, times):
    """The server gets each request, and the page no answer. Returns the keys that were sent."""
    keys = []

    def relay(route):
        keys.append(route.request.headers["idempotency-key"])
        response = route.fetch()
        route.abort() if len(keys) <= times else route.fulfill(response=response)

    seat.page.route(url, relay)
    return keys


def test_a_reload_resumes_the_round_and_a_double_click_draws_one_card(seat):
    seat.deal(LOW_HAND)
    dealt = seat.cards()
    seat.reload()
    assert seat.cards() == dealt
    expect(seat.balance).to_have_text("990")

    # The second click of a slow double click comes after the first has been answered.
    seat.button("Hit").hover()
    for count in (1, 2):
        seat.page.mouse.down(click_count=count)
        seat.page.mouse.up(click_count=count)
        seat.settle()
    assert seat.rounds()[0]["actions"] == ["hit"]
    assert len(seat.cards()) == 3


def test_a_dropped_answer_is_asked_for_again_with_the_same_key(seat):
    rotations = lose_answers(seat, ROTATE, 1)
    seat.rig(LOW_HAND)
    deals, hits = lose_answers(seat, DEAL, 1), lose_answers(seat, "**/hit", 1)
    seat.deal()
    seat.press("Hit", "Stand")

    for keys in (rotations, deals, hits):
        assert keys == [keys[0]] * 2
    assert [round_["actions"] for round_ in seat.rounds()] == [["hit", "stand"]]
    seat.rotate()
    expect(seat.report).to_contain_text("1 round verified")


def test_an_unanswered_deal_survives_a_reload_and_an_outage(seat):
    seat.rig("A 2-9 T 2-9")  # It ends at once, so only the key stands between it and a second bet.
    keys = lose_answers(seat, DEAL, 1_000)
    seat.button("Deal").click()
    expect(seat.notices).to_contain_text("No answer yet")

    # The pauses between attempts would take seven seconds.
    seat.page.add_init_script("const wait = setTimeout; setTimeout = (run) => wait(run, 0);")
    seat.reload()
    expect(seat.notices).to_contain_text("has not answered your last move")
    seat.page.unroute(DEAL)
    later = lose_answers(seat, DEAL, 0)
    seat.press("Deal")

    expect(seat.result).to_contain_text("Blackjack!")
    assert set(keys) == set(later)
    assert len(seat.rounds()) == 1
    expect(seat.balance).to_have_text("1,007.50")


def test_two_tabs_follow_each_other_and_share_what_they_kept(seat):
    other = Seat(seat.page.context.new_page(), seat.server, seat.player).launch()
    seat.deal(WINNING_HAND)
    expect(other.button("Stand")).to_be_enabled()
    assert other.cards() == seat.cards()
    other.press("Stand")
    expect(seat.result).to_contain_text("You win +10")

    seat.rotate()
    expect(seat.report).to_contain_text("1 round verified")
    expect(seat.report).to_contain_class("good")
    expect(other.button("Fairness: 1 verified")).to_be_visible()


def test_a_move_meant_for_an_earlier_step_is_not_made(seat):
    seat.deal(LOW_HAND)
    seat.player.act(seat.rounds()[0], "hit")
    seat.press("Hit")
    expect(seat.notices).to_contain_text("had already moved on")
    assert seat.rounds()[0]["actions"] == ["hit"]
    assert len(seat.cards()) == 3
