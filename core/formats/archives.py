"""Unpacks zip files within bounds, and finds the data sets in a tree of folders."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import IO

from ..errors import LafitaError
from .folder import PARTS

MAX_FILES = 200_000
MAX_GROWTH = 100
"""How many times its own size a zip may expand to, beyond the first `FREE_BYTES`."""
FREE_BYTES = 100_000_000


def unzip(archive: Path | IO[bytes], name: str, out: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as file:
            members = file.infolist()
            _check(members, file, shutil.disk_usage(out).free)
            for member in members:
                if not member.is_dir():
                    # Reading stops at the size that the member declares, which was checked.
                    with (
                        file.open(member) as source,
                        place(out, member.filename).open("wb") as target,
                    ):
                        shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise LafitaError(f"{name} is not a usable zip file: {error}") from None
    except ValueError as error:
        raise LafitaError(f"{name} was not opened: {error}") from None


def _check(members: list[zipfile.ZipInfo], file: zipfile.ZipFile, free: int) -> None:
    size = sum(member.file_size for member in members)
    if len(members) > MAX_FILES:
        raise ValueError(f"it holds more than {MAX_FILES:,} files")
    if size > FREE_BYTES + MAX_GROWTH * file.start_dir:
        raise ValueError(
            f"it would expand to {size / 1e9:.1f} GB, over {MAX_GROWTH} times its size"
        )
    if 2 * size > free:
        raise ValueError(f"it needs {2 * size / 1e9:.1f} GB of free disk space")
    if any(member.flag_bits & 1 for member in members):
        raise ValueError("it has a password")


def place(out: Path, name: str) -> Path:
    """A new file's path under `out`, for a relative name that someone else chose."""
    path = PureWindowsPath(name)  # Which takes both kinds of slash.
    if path.anchor or ".." in path.parts or not path.parts:
        raise ValueError(f"{name} would be written outside its folder")
    target, copies = out.joinpath(*path.parts), 1
    while target.exists():  # Two files with one name.
        copies += 1
        target = out.joinpath(f"copy {copies}", *path.parts)
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


def data_folders(root: Path) -> Iterator[Path]:
    """`root` and the folders under it, but for hidden ones and the parts of a data set."""
    for folder, inner, _ in os.walk(root):
        inner[:] = sorted(name for name in inner if name[0] != "." and name != "__MACOSX")
        if Path(folder) == root or Path(folder).name.lower() not in PARTS:
            yield Path(folder)
