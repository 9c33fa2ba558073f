"""The zero-edge mechanism: part of the house edge goes back on every main bet."""

from typing import NamedTuple

from app.engine.money import ONE, Amount, floor_percent, read_amount, read_non_negative
from app.engine.reading import InvalidInputError, read_object


class Rebate(NamedTuple):
    """Edges are in percent, held like amounts."""

    daily_allowance: Amount
    edge_within_allowance: Amount
    edge_after_allowance: Amount

    def allowance_left(self, wagered_today: Amount) -> Amount:
        return max(0, self.daily_allowance - wagered_today)


class Rebated(NamedTuple):
    amount: Amount
    effective_edge: Amount


def rebate_on(
    bet: Amount, terms: Rebate | None, house_edge: Amount, wagered_today: Amount
) -> Rebated:
    """The rebate on an initial main bet, pro-rated where it straddles the allowance."""
    if terms is None:
        return Rebated(0, house_edge)
    within = min(bet, terms.allowance_left(wagered_today))
    given_back = within * max(0, house_edge - terms.edge_within_allowance)
    given_back += (bet - within) * max(0, house_edge - terms.edge_after_allowance)
    return Rebated(given_back // (100 * ONE), floor_percent((bet * house_edge - given_back) // bet))


def _read_edge(value: object) -> Amount:
    edge = read_amount(value)
    if abs(edge) > 100 * ONE:
        raise InvalidInputError("is in percent, so it must be from -100 to 100")
    return edge


def read_rebate(value: object) -> Rebate | None:
    if value is None:
        return None
    readers = {
        "daily_allowance": read_non_negative,
        "edge_within_allowance": _read_edge,
        "edge_after_allowance": _read_edge,
    }
    return Rebate(**read_object(value, readers, required=readers))
