import io
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest
from rich.console import Console

from app.cli.main import main


@pytest.fixture
def fairjack():
    """Like `site.fairjack`, but in this process, which saves a second of imports each time."""

    def run(site, *arguments, **settings):
        command, out, errors = ["fairjack", *map(str, arguments)], io.StringIO(), io.StringIO()

        # Not `sys.stdout` itself, where a server in another thread writes its log.
        def console(stderr, **options):
            return Console(file=errors if stderr else out, **options)

        with (
            patch.dict(os.environ, site.environment(**settings), clear=True),
            patch.object(sys, "argv", command),
            patch("app.cli.terminal.Console", console),
            # Playwright may hold an event loop in the main thread.
            ThreadPoolExecutor(1) as pool,
            pytest.raises(SystemExit) as ended,
        ):
            pool.submit(main).result()
        return CompletedProcess(command, ended.value.code or 0, out.getvalue(), errors.getvalue())

    return run
