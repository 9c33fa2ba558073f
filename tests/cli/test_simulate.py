import json
import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from app.cli.main import main
from tests.support.vectors import own

EXAMPLE = own("cards.json")["streams"][0]
SEEDS = ("--server-seed", EXAMPLE["server_seed"], "--client-seed", EXAMPLE["client_seed"])


@pytest.fixture
def simulate(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["fairjack", "simulate", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return exit_.value.code, *capsys.readouterr()

    return run


def test_one_more_round_adds_the_worked_example(simulate):
    # At nonce 5, 4H 7C doubles against 3D and draws KS; the dealer's 3D 8S 9D makes 20.
    five, six = (
        json.loads(simulate("standard", "--rounds", n, *SEEDS, "--json")[1]) for n in (5, 6)
    )
    assert six["rounds"] == 6
    assert float(six["net"]) - float(five["net"]) == 2
    assert float(six["rtp"]) == pytest.approx(1 + float(six["net"]) / 6)
    assert six["wagered"] - five["wagered"] == 2
    assert six["outcomes"]["win"] - five["outcomes"]["win"] == 1
    assert six["dealer_outcomes"]["3"]["20"] - five["dealer_outcomes"]["3"]["20"] == 1


def test_random_seeds_are_printed_and_repeat_the_run(simulate):
    job = ("standard", "--rounds", 2000, "--json")
    code, printed, errors = simulate(*job)
    first = json.loads(printed)
    seeds = (
        "--server-seed",
        f" {first['server_seed'].upper()} ",
        "--client-seed",
        first["client_seed"],
    )
    assert (code, errors) == (0, "")
    assert json.loads(simulate(*job, *seeds, "--cores", 1)[1]) == first
    assert json.loads(simulate(*job)[1])["server_seed"] != first["server_seed"]


def test_the_report_of_one_round(simulate):
    code, printed, _ = simulate("zero-edge", "--rounds", 1, "--client-seed", "[bold]:spade_suit:")
    assert code == 0
    assert "Client seed  [bold]:spade_suit:" in printed
    assert re.search(r"Main +[\d.]+% +99\.4296%", printed)
    assert "interval" not in printed
    for text in "Perfect Pairs", "21+3", "Split", "Bust", "before the table's rebate", "too few":
        assert text in printed


def test_a_table_file_sets_the_rules(simulate, tmp_path):
    file = tmp_path / "mine.toml"
    limits = "min_bet = 1\nmax_bet = 9\nbet_step = 1\nmax_side_bet = 0"
    file.write_text(f'currency = "USD"\n[limits]\n{limits}\n[rules]\nmax_hands = 1\n')
    assert json.loads(simulate(file, "--rounds", 5000, "--json")[1])["rates"]["split"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "neither a file nor a shipped table"),
        (["standard", "--rounds", 0], "--rounds"),
        (["standard", "--rounds", 2**53 + 1], "--rounds"),
        (["standard", "--cores", 0], "--cores"),
        (["standard", "--server-seed", ""], "--server-seed: must be 64 hex digits"),
        (["standard", "--client-seed", ""], "--client-seed: must be text of 1 to 64"),
        (["standard", "--client-seed", "x" * 65], "--client-seed: must be text of 1 to 64"),
        (["standard", "--client-seed", "a\udcff"], "U+DCFF"),
    ],
)
def test_unusable_input_is_refused(simulate, arguments, cause):
    code, printed, errors = simulate(*arguments)
    assert (code, printed) == (2, "")
    assert cause in errors


def test_without_the_extra_it_says_what_to_install(simulate, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    code, _, errors = simulate("standard")
    assert code == 2
    assert "needs numba" in errors
    assert 'pip install ".[audit]"' in errors


def test_a_terminal_shows_progress_and_ctrl_c_stops_it():
    ours, theirs = pty.openpty()
    fairjack = Path(sys.executable).with_name("fairjack")
    process = subprocess.Popen(
        [fairjack, "simulate", "standard", "--rounds", "1000000000", "--json"],
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    try:
        shown = b""
        while not re.search(rb"Playing 1,000,000,000 rounds.*\d:\d\d:\d\d", shown):
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20)[0] == b""
        assert process.returncode == 130
    finally:
        process.kill()
        os.close(ours)
