"""The dealer's one decision."""

from app.engine.cards import Total
from app.engine.rules import Rules


def dealer_hits(rules: Rules, total: Total) -> bool:
    return total.points < 17 or (total.points == 17 and total.soft and rules.dealer_hits_soft_17)
