"""The client deals only under tables that it saw before it sent its seed."""

import pytest

from app.client import PlayerClient, TablesChangedError


def racing(server, changes):
    """A player whose first rotations each meet a new version, and the seeds that it has sent."""
    limits, sent = iter(range(100, 100 + changes)), []

    def on_answer(_method, path, answer):
        if path == "/seeds" and (limit := next(limits, None)):
            server.operator.change_table("standard", limits={"max_bet": str(limit)})
        if path == "/seeds/rotate":
            sent.append(answer["active"]["client_seed"])

    return PlayerClient(server.url, server.player().token, on_answer=on_answer), sent


def test_it_rotates_again_with_a_fresh_seed(sqlite_server):
    player, sent = racing(sqlite_server, 1)
    with player:
        assert player.rotate()["active"]["client_seed"] == sent[1] != sent[0]


@pytest.mark.parametrize(("seed", "rotations"), [("mine", 1), (None, 3)])
def test_it_gives_up_and_deals_nothing_on_that_pair(sqlite_server, seed, rotations):
    player, sent = racing(sqlite_server, rotations)
    with player:
        with pytest.raises(TablesChangedError):
            player.rotate(seed)
        assert len(set(sent)) == len(sent) == rotations
        assert player.deal("1")["client_seed"] not in sent[:rotations]
