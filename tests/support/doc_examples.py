"""Running the shell blocks of a doc, as a reader would paste them into one terminal."""

import os
import re
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.support.sites import FAIRJACK, clean_environment

ROOT = Path(__file__).parents[2]

_HEADING_OR_BLOCK = re.compile(r"^(#+) ([^\n]+)$|^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_END_OF_BLOCK = "\x1e"


def shell_blocks(doc, *headings):
    """The `sh` blocks of a file such as "README.md": all, or those under the headings."""
    blocks, trail = [], {}
    for marks, title, language, body in _HEADING_OR_BLOCK.findall((ROOT / doc).read_text()):
        if marks:
            trail = {level: above for level, above in trail.items() if level < len(marks)}
            trail[len(marks)] = title
        elif language == "sh" and (not headings or set(headings) & set(trail.values())):
            blocks.append(body)
    assert blocks, f"{doc} has no sh block under {headings}"
    return blocks


def run_blocks(blocks, directory, replace=None, environment=None, seconds=200):
    """What each block printed. Any command that fails, also within a pipe, fails the test.

    `replace` maps text in the doc to the test's own, such as {":8000": f":{port}"}. `fairjack` is
    on the PATH, and whatever the blocks leave running in the background is ended.
    """
    script = f"printf '{_END_OF_BLOCK}'\n".join([*blocks, ""])
    if replace:
        assert [written for written in replace if written not in script] == []
        script = re.sub("|".join(map(re.escape, replace)), lambda found: replace[found[0]], script)
    environment = dict(environment or clean_environment())
    environment["PATH"] = f"{Path(FAIRJACK).parent}{os.pathsep}{environment['PATH']}"
    # Files and not pipes, which a server in the background would hold open.
    with tempfile.TemporaryFile("a+") as out, tempfile.TemporaryFile("a+") as errors:
        shell = subprocess.Popen(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=errors,
            start_new_session=True,
        )
        try:
            shell.wait(seconds)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
            shell.wait()
        out.seek(0)
        errors.seek(0)
        *printed, rest = out.read().split(_END_OF_BLOCK)
        assert shell.returncode == 0, f"{blocks[len(printed)]}\nfailed:\n{rest}{errors.read()}"
    return printed
