import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def own(name):
    return json.loads((ROOT / "tests" / "vectors" / name).read_text())


def published(name):
    """Other people's results, which are kept outside the repository."""
    path = ROOT.parent / "shared" / "vectors" / name
    if not path.exists():
        pytest.skip(f"../shared/vectors/{name} is not here", allow_module_level=True)
    return json.loads(path.read_text())
