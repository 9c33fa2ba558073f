"""Every check, under the heading that it has in the report."""

from app.audit.checks import live, play, randomness, returns, seeds, terms
from app.audit.checks.balances import balances
from app.audit.checks.check import Check
from app.audit.checks.dealer import dealer_outcomes
from app.audit.checks.interventions import interventions
from app.audit.checks.seed_picking import seed_picking

GROUPS: dict[str, tuple[Check, ...]] = {
    "Seeds and cards": seeds.CHECKS,
    "Live play": (*live.CHECKS, balances),
    "Tables": terms.CHECKS,
    "Rules of play": play.PLAY_CHECKS,
    "Payouts": play.PAYOUT_CHECKS,
    "Side bets": (
        *play.SIDE_BET_CHECKS,
        *terms.SIDE_BET_CHECKS,
        randomness.side_bet_frequencies,
        returns.side_bet_correlation,
    ),
    "Randomness": (*randomness.CHECKS, randomness.insurance_odds, dealer_outcomes),
    "Returns": (*returns.CHECKS, seed_picking, interventions),
}
CHECKS = tuple(check for checks in GROUPS.values() for check in checks)
