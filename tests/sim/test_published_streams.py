from fractions import Fraction

import pytest

from app.engine.rules import read_rules
from app.sim.simulator import Simulator
from tests.support.vectors import published

VECTORS = published("simulation_streams.json")


@pytest.fixture(scope="module")
def simulator():
    return Simulator(read_rules(VECTORS["rules"]))


@pytest.mark.parametrize("stream", VECTORS["streams"], ids=lambda stream: stream["rtp"])
def test_a_million_rounds_match_to_the_last_digit(simulator, stream):
    totals = simulator.run(
        bytes.fromhex(stream["server_seed"]), stream["client_seed"], range(10**6)
    )
    assert totals.bet_return().rtp == Fraction(stream["rtp"])
    assert totals.outcomes == stream["outcomes"]
    assert totals.wagered == stream["wagered"]
