"""A rule set's odds, as they are stored with a table version and served."""

from typing_extensions import TypedDict


class SideBetOdds(TypedDict):
    house_edge_percent: str
    standard_deviation: float


class InsuranceOdds(TypedDict):
    house_edge_percent: str
    best_case_house_edge_percent: str
    standard_deviation: float


class Odds(TypedDict):
    house_edge_percent: str
    standard_deviation: float
    insurance: InsuranceOdds | None
    side_bets: dict[str, SideBetOdds]
