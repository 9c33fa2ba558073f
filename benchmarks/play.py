"""Real play against the floor, in one run: `make bench`, or `python -m benchmarks.play`."""

import argparse
from statistics import median

from benchmarks import rig
from benchmarks.load import FloorClient, run_load, seat_players
from tests.support.servers import ServerProcess


def compare(server, floor_port, players, options):
    """Play and the floor take turns, so that both meet the same noise."""
    floor_clients = [FloorClient(number) for number in range(len(players))]
    run_load(server.port, players, 1)
    plays, floors, cpu = [], [], 0
    for _ in range(options.turns):
        floors.append(run_load(floor_port, floor_clients, options.seconds))
        cpu -= rig.cpu_seconds(server)
        plays.append(run_load(server.port, players, options.seconds))
        cpu += rig.cpu_seconds(server)
    actions = sum(len(play.latencies) for play in plays)
    return (
        f"{median(play.rate for play in plays):,.0f}",
        f"{median(floor.rate for floor in floors):,.0f}",
        f"{median(p.rate / f.rate for p, f in zip(plays, floors, strict=True)):.0%}",
        f"{median(play.ms(0.5) for play in plays):.1f}",
        f"{median(play.ms(0.99) for play in plays):.1f}",
        sum(play.refusals.total() for play in plays),
        f"{rig.worker_megabytes(server):.0f}",
        f"{1e6 * cpu / actions:.0f}",
        f"{1e6 * sum(play.cpu_seconds for play in plays) / actions:.0f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--databases", nargs="+", default=rig.DATABASES, choices=rig.DATABASES)
    parser.add_argument("--workers", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--clients", nargs="+", type=int, default=[1, 64, 1000])
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--new-cluster", action="store_true", help="do not run Postgres in first")
    options = parser.parse_args()

    with (
        rig.throwaway_sites(options.new_cluster) as (postgres, make_site),
        rig.floor_server(postgres) as floor_port,
    ):
        rig.heading(
            *("Database", "Workers", "Clients", "Actions/s", "Floor/s", "Of floor"),
            *("p50 ms", "p99 ms", "503s", "Worker MB", "Server µs", "Load µs"),
        )
        sites = []
        for database in options.databases:
            for workers in options.workers:
                sites.append(make_site(database))
                with ServerProcess(sites[-1], workers) as server:
                    players = seat_players(server, max(options.clients))
                    for clients in options.clients:
                        figures = compare(server, floor_port, players[:clients], options)
                        rig.row(database, workers, clients, *figures)
        print()
        for site in sites:
            rig.require_reconciled(site)


if __name__ == "__main__":
    main()
