"""Run a command, and kill it with SIGKILL as it comes to a function.

python killing.py MODULE FUNCTION NTH_CALL ARGUMENTS...
"""

import importlib
import itertools
import os
import signal
import subprocess
import sys


def run_until(site, function, *arguments, call=1, **settings):
    done = subprocess.run(
        [sys.executable, "-P", __file__, *function.rsplit(".", 1), *map(str, (call, *arguments))],
        env=site.environment(**settings) | {"TMPDIR": str(site.directory)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == -signal.SIGKILL, done.stdout + done.stderr


def _run_and_die(module_name, name, nth_call, *arguments):
    from app.cli.main import main

    module, calls = importlib.import_module(module_name), itertools.count(1)
    real = getattr(module, name)

    def fatal(*arguments, **options):
        if next(calls) == int(nth_call):
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*arguments, **options)

    setattr(module, name, fatal)
    sys.argv = ["fairjack", *arguments]
    main()


if __name__ == "__main__":
    _run_and_die(*sys.argv[1:])
