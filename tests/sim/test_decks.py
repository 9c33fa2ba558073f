import numpy as np
import pytest

from app.engine.cards import CARDS
from app.fair.deck import Deck
from app.fair.draw import DrawExhaustedError
from app.fair.seeds import MAX_NONCE
from app.sim.decks import Decks
from tests.support.vectors import own

SEED = bytes(range(32))


def drawn(server_seed, client_seed, nonces, decks, count):
    batch = Decks(server_seed, client_seed, nonces, decks)
    for cursor in range(count):
        batch.draw(cursor, np.arange(len(nonces), dtype=np.uint32))
    return [[CARDS[card] for card in cards] for cards in batch.cards[:count].T]


def dealt(server_seed, client_seed, nonces, decks, count):
    return [list(map(Deck(server_seed, client_seed, n, decks), range(count))) for n in nonces]


@pytest.mark.parametrize("stream", own("cards.json")["streams"], ids=lambda s: s["shows"])
def test_card_vectors(stream):
    nonces = range(stream["nonce"], stream["nonce"] + 1)
    seeds = bytes.fromhex(stream["server_seed"]), stream["client_seed"]
    assert drawn(*seeds, nonces, stream["decks"], len(stream["cards"])) == [stream["cards"]]


@pytest.mark.parametrize("first_nonce", [0, 98_765, MAX_NONCE - 1])
def test_every_length_of_client_seed_in_bytes(first_nonce):
    # The nonce, the cursor and the padding each cross every word and block boundary.
    for size in range(1, 257):
        client_seed = "🂡" * (size // 4) + ("", "a", "é", "♠")[size % 4]
        job = SEED, client_seed, range(first_nonce, first_nonce + 2), "infinite", 11
        assert drawn(*job) == dealt(*job), size


@pytest.mark.parametrize("decks", ["infinite", 1, 2, 8])
def test_every_lane_of_whole_and_part_tiles(decks):
    job = SEED, "lanes", range(2**32 - 130, 2**32 + 131), decks, 24
    assert drawn(*job) == dealt(*job)


def test_rejection_moves_on_through_the_words(monkeypatch):
    job = SEED, "rejected", range(100, 400), "infinite", 2
    usual = dealt(*job)
    for module in ("app.fair.draw", "app.sim.decks"):
        monkeypatch.setattr(f"{module}.word_limit", lambda n: 3 * 2**30)
    assert drawn(*job) == dealt(*job) != usual


def test_eight_rejected_words_are_an_error(monkeypatch):
    monkeypatch.setattr("app.sim.decks.word_limit", lambda n: 0)
    with pytest.raises(DrawExhaustedError):
        drawn(SEED, "rejected", range(1), "infinite", 1)


def test_nonces_of_two_lengths_are_refused():
    with pytest.raises(ValueError, match="differ in length"):
        Decks(SEED, "a", range(9, 11), "infinite")
