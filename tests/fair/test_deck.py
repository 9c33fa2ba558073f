from collections import Counter

import pytest
from hypothesis import given, strategies

from app.engine.cards import CARDS
from app.fair.deck import Deck
from app.fair.draw import DrawExhaustedError, first_unbiased_word
from app.fair.seeds import commitment
from tests.support.vectors import own

VECTORS = own("cards.json")


@pytest.mark.parametrize("stream", VECTORS["streams"], ids=lambda stream: stream["shows"])
def test_stream(stream):
    seed = bytes.fromhex(stream["server_seed"])
    deck = Deck(seed, stream["client_seed"], stream["nonce"], stream["decks"])
    assert [deck(cursor) for cursor in range(len(stream["cards"]))] == stream["cards"]
    assert commitment(seed) == VECTORS["server_seed_hash"]


@given(strategies.binary(min_size=32, max_size=32), strategies.integers(1, 8))
def test_a_whole_shoe_holds_each_card_once_per_deck(seed, decks):
    deck = Deck(seed, "any", 0, decks)
    assert Counter(map(deck, range(52 * decks))) == dict.fromkeys(CARDS, decks)


def test_a_word_is_rejected_from_the_limit_up():
    limit = 4_294_967_248
    assert first_unbiased_word(limit.to_bytes(4) * 7 + (limit - 1).to_bytes(4), 52) == limit - 1
    with pytest.raises(DrawExhaustedError):
        first_unbiased_word(limit.to_bytes(4) * 8, 52)
