"""Times /verify.html on an export, in Chromium, with and without the browser's own Ed25519.

python -m benchmarks.verify_page [ROUNDS]
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from app.web.pages import verifier
from tests.support.forgery import House
from tests.web.conftest import QUIET_FLAGS

WATCH_PAUSES = """
window.longestPause = 0;
new PerformanceObserver((tasks) => {
  for (const task of tasks.getEntries()) longestPause = Math.max(longestPause, task.duration);
}).observe({ type: "longtask" });
"""
# As on a page served over plain HTTP.
WITHOUT_NATIVE = "delete Crypto.prototype.subtle;"


def make_export(rounds: int) -> bytes:
    house = House()
    tables = list(house.versions)
    for number in range(rounds):
        if number % 1000 == 0:
            house.rotate()
        house.play(table=tables[number % len(tables)])
    house.rotate()
    return house.export()


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        saved, export = Path(folder, "verify.html"), Path(folder, "export.jsonl")
        saved.write_text(verifier().html, "utf-8")
        export.write_bytes(make_export(rounds))
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_FLAGS
        )
        for name, setup in {"native Ed25519": "", "plain JavaScript": WITHOUT_NATIVE}.items():
            page = browser.new_page(offline=True)
            page.add_init_script(WATCH_PAUSES + setup)
            page.goto(saved.as_uri())
            start = time.perf_counter()
            page.set_input_files("input[type=file]", export)
            verdict = page.locator(".verdict h2").inner_text(timeout=900_000)
            seconds = time.perf_counter() - start
            pause = page.evaluate("() => longestPause")
            devtools = page.context.new_cdp_session(page)
            devtools.send("HeapProfiler.collectGarbage")
            heap = devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
            print(f"{name}: {verdict} in {seconds:.1f} s")
            print(f"  longest pause over 50 ms: {pause:.0f} ms; heap afterwards: {heap:.0f} MB")
            page.close()


if __name__ == "__main__":
    main()
