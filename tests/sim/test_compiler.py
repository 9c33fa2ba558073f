import ast
import importlib
from pathlib import Path

import numba
import pytest

import app.sim

SOURCE = "from app.sim.compiler import kernel\n@kernel\ndef twice(n):\n    return 2 * n\n"


@pytest.mark.parametrize(
    ("blocked", "cached_in"),
    [((), ["__pycache__"]), (["__pycache__"], ["home"]), (["__pycache__", "home"], [])],
)
def test_a_kernel_is_cached_where_it_can_be_and_runs_regardless(
    tmp_path, monkeypatch, blocked, cached_in
):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in blocked:
        (tmp_path / name).touch()  # A file in a folder's place stops even root.
    (tmp_path / f"{tmp_path.name}.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)

    assert importlib.import_module(tmp_path.name).twice(21) == 42
    assert [file.relative_to(tmp_path).parts[0] for file in tmp_path.rglob("*.nbi")] == cached_in


def test_no_kernel_can_go_stale_through_another_file():
    sources = [file.read_text() for file in Path(app.sim.__file__).parent.glob("*.py")]
    kernels = [source for source in sources if "@kernel" in source]
    assert kernels
    for source in kernels:
        imports = [
            n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)
        ]
        own = [line for line in map(ast.unparse, imports) if " app" in line]
        assert own == ["from app.sim.compiler import kernel"]
