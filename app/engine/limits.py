"""How much may be bet."""

from typing import NamedTuple

from app.engine.money import Amount, format_amount, read_non_negative, read_stake
from app.engine.reading import InvalidInputError, read_object
from app.engine.round import Bets


class Limits(NamedTuple):
    min_bet: Amount
    max_bet: Amount
    bet_step: Amount
    max_side_bet: Amount

    def objection(self, bets: Bets) -> str | None:
        """Why the table does not take these bets, if it does not."""
        if bets.side and not self.max_side_bet:
            return "this table takes no side bets"
        stakes = [("amount", bets.main, self.max_bet)]
        stakes += [(name, stake, self.max_side_bet) for name, stake in bets.side.items()]
        for name, stake, highest in stakes:
            if not self.min_bet <= stake <= highest or stake % self.bet_step:
                return (
                    f"{name} must be from {format_amount(self.min_bet)} to "
                    f"{format_amount(highest)} in steps of {format_amount(self.bet_step)}, "
                    f"not {format_amount(stake)}"
                )
        return None


def read_limits(value: object) -> Limits:
    readers = {
        "min_bet": read_stake,
        "max_bet": read_stake,
        "bet_step": read_stake,
        "max_side_bet": read_non_negative,
    }
    amounts = read_object(value, readers, required=readers)
    limits = Limits(**amounts)
    for name, amount in amounts.items():
        if name.startswith("max") and 0 < amount < limits.min_bet:
            conflict = f"is below min_bet ({format_amount(limits.min_bet)})"
        elif amount % limits.bet_step:
            conflict = f"is not a multiple of bet_step ({format_amount(limits.bet_step)})"
        else:
            continue
        raise InvalidInputError(f"{format_amount(amount)} {conflict}", (name,))
    return limits
