"""The libraries that only the simulator and the audit need."""

from importlib.util import find_spec

from app.cli.terminal import refuse

AUDIT_LIBRARIES = ("jinja2", "matplotlib", "numba", "scipy")


def require_audit_extra(*libraries: str) -> None:
    """Exit, saying what to install, unless these libraries are there: by default, all four."""
    if missing := [name for name in libraries or AUDIT_LIBRARIES if find_spec(name) is None]:
        refuse(
            f"this command needs {', '.join(missing)}, from the audit extra. "
            'In your clone of Fairjack, run: pip install ".[audit]"'
        )
