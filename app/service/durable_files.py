"""Putting a file in place so that a crash leaves all of it or none."""

import os
from pathlib import Path


def move_into_place(draft: Path, file: Path) -> None:
    flush(draft)
    draft.replace(file)
    flush(file.parent)


def flush(path: Path) -> None:
    """A new name lasts only once its folder is flushed too."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
