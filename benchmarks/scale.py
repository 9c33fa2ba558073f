"""Every call and command on a small database and on a huge one: `python -m benchmarks.scale`.

It needs about 6 GB of disk for each kind of database.
"""

import argparse
import subprocess
import time
from statistics import median

import psutil

from app.client import PlayerClient
from benchmarks import rig
from benchmarks.history import fill
from benchmarks.load import run_load, seat_players
from tests.support.servers import ServerProcess
from tests.support.sites import FAIRJACK

SMALL = 1000


class Subject:
    """A filled database with its server and its longest history."""

    def __init__(self, site, longest, total, postgres):
        made = fill(site, longest, total)
        if site.url:
            postgres.psql("VACUUM ANALYZE", site.directory.name)
            postgres.psql("CHECKPOINT")
            size = "SELECT pg_database_size(current_database())"
            self.bytes_per_round = int(postgres.psql(size, site.directory.name)) / total
        else:
            self.bytes_per_round = site.settings().database.stat().st_size / total
        self.site, self.server = site, ServerProcess(site)
        self.start_up = timed(self.server.start)
        self.player = self.server.client(PlayerClient, made["token"])
        self.id, self.last_pair = made["id"], longest // 100 - 1
        self.players = seat_players(self.server, 64)

    def calls(self):
        player, operator = self.player.http, self.server.operator.http
        old_round, root = f"{self.id}-{self.last_pair // 2}-50", self.server.url
        return {
            "`GET /me`": (player, "/me"),
            "Rounds, first page": (player, "/blackjack"),
            "Rounds, middle page": (player, f"/blackjack?cursor={self.last_pair // 2}-50"),
            "Rounds, last page": (player, "/blackjack?cursor=0-50"),
            "Ledger, first page": (player, "/ledger"),
            "Ledger, last page": (player, "/ledger?cursor=51"),
            "Seed history, 10": (player, "/seeds/history?limit=10"),
            "One round": (player, f"/blackjack/{old_round}"),
            "Verify one round": (player, f"/blackjack/{old_round}/verify"),
            "Tables": (player, "/blackjack/tables"),
            "Odds": (player, "/blackjack/odds"),
            "Find a player": (operator, "/admin/players?search=longest"),
            "Open rounds, 10": (operator, "/admin/open-rounds?limit=10"),
            "Operator's log": (operator, "/admin/log"),
            "The table's page": (player, f"{root}/"),
            "`/verify.html`": (player, f"{root}/verify.html"),
        }

    def long_jobs(self):
        file = self.site.directory / "export.jsonl"

        def export():
            with file.open("wb") as out:
                self.player.export(out)

        return {
            "Start-up": f"{self.start_up:.1f} s",
            "Export": f"{timed(export):.2f} s, {rig.worker_megabytes(self.server):.0f} MB",
            "`fairjack verify`": self.command("verify", file),
            "`fairjack reconcile`": self.command("reconcile"),
            "`fairjack tables list`": self.command("tables", "list"),
            "Bytes stored per round": f"{self.bytes_per_round:,.0f}",
        }

    def report(self):
        return timed(lambda: self.server.operator.get("/admin/report"))

    def command(self, *arguments):
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [FAIRJACK, *arguments], env=self.site.environment(), stdout=subprocess.DEVNULL
        )
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        if process.returncode:
            raise RuntimeError(f"fairjack {arguments[0]} failed")
        return f"{time.perf_counter() - started:.1f} s, {peak / 2**20:.0f} MB"

    def play_beside(self, job):
        """Play's p99 while another process runs this curl over and over."""
        client, *request = job
        loop = 'for n in $(seq 1000); do curl -fs -o /dev/null "${@//@N/$n}" || exit; done'
        authorization = f"Authorization: Bearer {client.token}"
        with psutil.Popen(["bash", "-c", loop, "-", "-H", authorization, *request]) as background:
            load = run_load(self.server.port, self.players, 4)
            if background.poll() is not None:
                raise RuntimeError(f"{request} failed")
            for process in (*background.children(), background):
                process.kill()
        time.sleep(3 if self.site.url is None else 1)  # The server finishes the last job.
        return load.ms(0.99)

    def heavy_jobs(self):
        api, operator = f"{self.server.url}/api/v2", self.server.operator
        # @N makes each rule set a new one, so that none comes from the cache.
        shoe = '{"rules": {"decks": 6, "max_hands": 4, "blackjack_multiplier": "2.4@N"}}'
        return {
            "an export": (self.player, f"{api}/export"),
            "a report": (operator, f"{api}/admin/report"),
            "a shoe's odds": (operator, f"{api}/admin/odds", "-d", shoe),
        }


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(small, huge):
    """The two take turns, so that both meet the same noise."""
    rates = [[run_load(s.server.port, s.players, 3).rate for s in (small, huge)] for _ in range(6)]
    rig.row(
        "Play, 64 clients", *(f"{median(each):,.0f}/s" for each in zip(*rates[1:], strict=True))
    )
    for name in small.calls():
        calls = [subject.calls()[name] for subject in (small, huge)]
        times = [
            [timed(lambda c=c, p=p: c.get(p).raise_for_status()) for c, p in calls]
            for _ in range(100)
        ]
        rig.row(name, *(f"{1000 * median(each):.1f} ms" for each in zip(*times, strict=True)))
    jobs = [subject.long_jobs() for subject in (small, huge)]
    for name in jobs[0]:
        rig.row(name, *(each[name] for each in jobs))


def disturb(huge):
    run_load(huge.server.port, huge.players, 3)
    for name, job in huge.heavy_jobs().items():
        turns = [
            (run_load(huge.server.port, huge.players, 4).ms(0.99), huge.play_beside(job))
            for _ in range(3)
        ]
        alone, beside = (median(each) for each in zip(*turns, strict=True))
        rig.row(f"Play's p99 beside {name}", "", f"{beside:.0f} ms; {alone:.0f} alone")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--databases", nargs="+", default=rig.DATABASES, choices=rig.DATABASES)
    parser.add_argument("--rounds", type=int, default=1_000_000)
    parser.add_argument("--only-long-jobs", action="store_true", help="and their effect on play")
    options = parser.parse_args()
    for database in options.databases:
        with rig.throwaway_sites() as (postgres, make_site):
            huge = Subject(make_site(database), options.rounds // 10, options.rounds, postgres)
            small = Subject(make_site(database), SMALL, SMALL, postgres)
            try:
                rig.heading(database, f"{SMALL:,} rounds", f"{options.rounds:,} rounds")
                if not options.only_long_jobs:
                    compare(small, huge)
                rig.row("Report, 30 days", *(f"{s.report():.2f} s" for s in (small, huge)))
                disturb(huge)
            finally:
                small.server.stop()
                huge.server.stop()


if __name__ == "__main__":
    main()
