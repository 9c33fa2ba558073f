"""A worker's memory under long load, then overload: `python -m benchmarks.endurance`."""

import argparse
import resource

from benchmarks import rig
from benchmarks.load import run_load, seat_players
from tests.support.servers import ServerProcess

FLOOD = 4000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", default="postgres", choices=rig.DATABASES)
    parser.add_argument("--minutes", type=int, default=10)
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    with rig.throwaway_sites() as (_, make_site):
        site = make_site(options.database)
        with ServerProcess(site) as server:
            players = seat_players(server, FLOOD)
            phases = [(f"Minute {n + 1}", 64, 60) for n in range(options.minutes)]
            phases += [("Overload", FLOOD, 10), ("Afterwards", 64, 5)]
            rig.heading(
                "Phase", "Clients", "Actions/s", "p99 ms", "503s", "503 p50 ms", "Worker MB"
            )
            for name, clients, seconds in phases:
                load = run_load(server.port, players[:clients], seconds)
                refused = f"{load.ms(0.5, 'refusal_latencies'):.0f}" if load.refusals else ""
                figures = (
                    f"{load.rate:,.0f}",
                    f"{load.ms(0.99):.0f}",
                    load.refusals.total(),
                    refused,
                )
                rig.row(name, clients, *figures, f"{rig.worker_megabytes(server):.0f}")
        rig.require_reconciled(site)


if __name__ == "__main__":
    main()
