"""Cheap repeated access to training photos."""

import hashlib
import os
from pathlib import Path

import numpy as np

from ..arrays import Pixels
from ..images import load_named


class PhotoCache:
    """Decodes each photo once, to a file that all worker processes map into memory."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __getitem__(self, photo: Path) -> Pixels:
        path = self.folder / f"{hashlib.sha256(os.fsencode(photo)).hexdigest()}.npy"
        if not path.exists():
            partial = path.with_suffix(f".{os.getpid()}.npy")
            np.save(partial, load_named(photo))
            os.replace(partial, path)
        return np.asarray(np.load(path, mmap_mode="r"))
