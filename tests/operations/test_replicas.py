import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.client import OperatorClient
from tests.operations.observing import assert_refused, fingerprint_of, succeeded, verified
from tests.operations.pgbouncer import pgbouncer, pgbouncer_program
from tests.support.playing import finish, refused
from tests.support.servers import ServerProcess
from tests.support.sites import Site


@pytest.fixture
def start_together(request):
    def start(site, **settings):
        servers = [ServerProcess(site, **settings) for _ in range(2)]
        for server in servers:
            request.addfinalizer(server.__exit__)
            server.start(wait=False)
        for server in servers:
            server.wait_until_ready()
        return servers

    return start


@pytest.fixture
def pooled(make_site, postgres, require):
    """An empty database, reached through PgBouncer."""
    require(pgbouncer_program(), "PgBouncer")
    direct = make_site("postgres", empty=True)
    with pgbouncer(postgres) as port:
        yield Site(direct.directory, direct.url.replace(f":{postgres.port}/", f":{port}/"))


def assert_installed_once(site, servers):
    assert len(site.sql("SELECT * FROM alembic_version")) == 1
    assert [row[0] for row in site.sql("SELECT version FROM table_versions")] == [1, 1, 1]
    assert len({fingerprint_of(server) for server in servers}) == 1


def play_alternating(servers):
    """Until a round has taken three requests, each at the other server than the last."""
    player = servers[0].player("100000")
    seats = itertools.cycle([player, servers[1].seat(player)])
    played, round_ = 0, None
    while played < 5 or round_["step"] < 2:
        played, round_ = played + 1, next(seats).deal("1")
        while offered := round_["available_actions"]:
            round_ = next(seats).act(round_, "hit" if "hit" in offered else offered[-1])
    next(seats).rotate()
    return played, verified(next(seats))


def test_replicas_behind_pgbouncer_migrate_once_and_share_each_round(
    pooled, start_together, fairjack
):
    first, second = servers = start_together(pooled)

    assert_installed_once(pooled, servers)
    with ThreadPoolExecutor(4) as pool:
        for played, found in pool.map(play_alternating, [servers] * 4):
            assert [round_.status for round_ in found.rounds] == ["passed"] * played

    player = first.player()
    dealt = player.post("/blackjack", {"amount": "10"}, key="once")
    assert second.seat(player).post("/blackjack", {"amount": "10"}, key="once") == dealt
    finish(second.seat(player), dealt)
    first.operator.change_table("standard", rules={"dealer_hits_soft_17": True})
    with refused(409, "rules_changed"):
        second.seat(player).deal("1", rotate_if_needed=False)
    succeeded(fairjack(pooled, "retire-seeds"))
    succeeded(fairjack(pooled, "reconcile"))
    # pg_dump would leave a pooled session without a search path, for a server to stumble on.
    assert_refused(fairjack(pooled, "backup", pooled.directory / "b.zip"), "the direct URL")
    for server in servers:
        assert '"level":"error"' not in server.log.read_text()


def test_servers_that_start_together_on_an_empty_folder_agree_on_keys(make_site, start_together):
    site = make_site("sqlite", empty=True)

    first, second = servers = start_together(site, operator_key=None, secret_key=None)

    assert_installed_once(site, servers)
    key = (site.directory / "operator.key").read_text().strip()
    for server in servers:
        server.operator = server.client(OperatorClient, key)
    player = second.seat(first.player())
    assert finish(player, player.deal("1"))["state"] == "completed"
