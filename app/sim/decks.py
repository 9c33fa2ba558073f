"""The cards of many consecutive rounds, drawn a cursor at a time."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from app.engine.cards import CARDS
from app.fair.deck import Deck
from app.fair.draw import DrawExhaustedError, word_limit
from app.sim import draw_kernel
from app.sim.draw_kernel import BLOCK_WORDS, DIGEST_WORDS, Words

# No round is longer: four hands of 21 cards each, and a dealer's of 17.
MAX_CARDS = 4 * 21 + 17

_BLOCK_BYTES = 4 * BLOCK_WORDS
_INNER_PAD, _OUTER_PAD = 0x36, 0x5C


class Decks:
    """`Deck` for a range of nonces of one length, whose messages differ only in those digits."""

    def __init__(
        self, server_seed: bytes, client_seed: str, nonces: range, decks: int | Literal["infinite"]
    ) -> None:
        digits = len(str(nonces[0]))
        if len(str(nonces[-1])) != digits:
            raise ValueError(f"the nonces of {nonces} differ in length")
        self._choices_at = Deck(server_seed, client_seed, nonces[0], decks).choices_at

        before_nonce = _key_block(server_seed, _INNER_PAD) + f"{client_seed}:".encode()
        self._before_cursor = before_nonce + bytes(digits) + b":"
        self._outer = _padded(_key_block(server_seed, _OUTER_PAD) + bytes(4 * DIGEST_WORDS))
        self._nonce_at, first_byte = divmod(len(before_nonce), 4)
        self._nonce_words = np.zeros(((first_byte + digits + 3) // 4, len(nonces)), np.uint32)
        draw_kernel.spell_nonces(nonces[0], first_byte, digits, self._nonce_words)

        # Indexes into CARDS, as [cursor, round]. Only those that were drawn mean anything.
        self.cards = np.empty((MAX_CARDS, len(nonces)), np.uint16)
        self._numbers, self._shoe = self.cards, None
        if decks != "infinite":
            self._numbers = np.empty_like(self.cards)
            self._shoe = np.tile(np.arange(len(CARDS), dtype=np.uint16), decks)

    def draw(self, cursor: int, rounds: NDArray[np.uint32]) -> None:
        """Draw the card at `cursor` for these rounds, which have drawn all the earlier ones."""
        choices = self._choices_at(cursor)
        if not draw_kernel.draw_numbers(
            _padded(self._before_cursor + str(cursor).encode()),
            self._outer,
            self._nonce_at,
            self._nonce_words,
            rounds,
            choices,
            word_limit(choices),
            self._numbers[cursor],
        ):
            raise DrawExhaustedError
        if self._shoe is not None:
            cards = self.cards[cursor]
            draw_kernel.pick_from_shoe(self._shoe, self._numbers, cursor, rounds, cards)


def _key_block(server_seed: bytes, pad: int) -> bytes:
    return bytes(byte ^ pad for byte in server_seed.ljust(_BLOCK_BYTES, b"\0"))


def _padded(message: bytes) -> Words:
    """The message as SHA-256 reads it: whole blocks that end with its length in bits."""
    padding = b"\x80" + bytes(-(len(message) + 9) % _BLOCK_BYTES) + (8 * len(message)).to_bytes(8)
    return np.frombuffer(message + padding, ">u4").astype(np.uint32)
