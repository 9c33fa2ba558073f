"""What every command shares: where it prints, and how it ends."""

from typing import NoReturn

import typer
from rich.console import Console

CHECK_FAILED = 1
UNUSABLE_INPUT = 2


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so that a user's text prints as text. Style with `rich.text.Text`."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def refuse(reason: object) -> NoReturn:
    console(stderr=True).print(f"fairjack: {reason}")
    raise typer.Exit(UNUSABLE_INPUT)
