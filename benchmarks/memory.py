"""`lafita read` on 2,000 photos of mixed sizes, on Linux: `python -m benchmarks.memory FOLDER`."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from core.images import find_images

PHOTOS, SHAPES = 2000, 250


def main(folder: Path) -> None:
    sources, rng = list(find_images([folder])), np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(SHAPES):  # From 0.1 to 12 megapixels, each with its own proportions.
            with Image.open(sources[number % len(sources)]) as image:
                area = 12e6 if number % 50 == 0 else np.exp(rng.uniform(np.log(1e5), np.log(4e6)))
                scale = np.sqrt(area / (image.width * image.height)) * rng.uniform(0.85, 1.15, 2)
                image.resize(tuple((scale * image.size).astype(int))).save(
                    f"{scratch}/{number}.jpg"
                )
        paths = [f"{scratch}/{number % SHAPES}.jpg" for number in range(PHOTOS)]
        command = [sys.executable, "-m", "core.cli", "read", "--format", "jsonl", *paths]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            for done, _ in enumerate(child.stdout or (), 1):
                if done % SHAPES == SHAPES - 5:  # The process ends with its last photo.
                    status = Path(f"/proc/{child.pid}/status").read_text()
                    peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
                    print(f"Peak after {done} photos: {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
