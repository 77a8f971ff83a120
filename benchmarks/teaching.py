"""Teaches the reader a font that it never saw: `python -m benchmarks.teaching FONT DATA`.

It is taught 300 Arabic words in that font, and scored on 300 others and on the real word crops.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from wordfreq import top_n_list

from core import Lafita
from core.cli.main import main as command
from core.evaluation.folders import evaluate
from core.formats import crops
from core.text.charset import ARABIC_LETTERS
from core.training.synth.backgrounds import contrasting, random_colour

COUNT = 300


def draw(
    words: list[str], font: ImageFont.FreeTypeFont, out: Path, rng: np.random.Generator
) -> None:
    out.mkdir()
    for number, word in enumerate(words):
        left, top, right, bottom = map(int, font.getbbox(word))
        ground = random_colour(rng)
        ink, paper = (tuple(c.astype(int).tolist()) for c in (contrasting(ground, rng, 90), ground))
        image = Image.new("RGB", (right - left + 12, bottom - top + 12), paper)
        ImageDraw.Draw(image).text((6 - left, 6 - top), word, ink, font)
        image.save(out / f"{number}.jpg")
    rows = (crops.row(f"{number}.jpg", word) for number, word in enumerate(words))
    (out / crops.FILE_NAME).write_text("".join(rows), encoding="utf-8")


def main(font: Path, data: Path, scratch: Path) -> None:
    os.environ["LAFITA_HOME"] = str(scratch)
    rng = np.random.default_rng(0)
    words = [w for w in top_n_list("ar", 20_000) if len(w) > 2 and set(w) <= set(ARABIC_LETTERS)]
    chosen = rng.permutation(words)[: 2 * COUNT].tolist()
    for name, part in (("taught", chosen[:COUNT]), ("unseen", chosen[COUNT:])):
        draw(part, ImageFont.truetype(font, 56), scratch / name, rng)
    command(["review", "import", "Font", str(scratch / "taught")])
    command(["teach", "Font", "--out", str(scratch / "new")])
    for folder in (scratch / "unseen", data / "words/arabic-dev", data / "words/english-dev"):
        before, after = (
            evaluate(Lafita(w), folder).scores["word_accuracy"] for w in (None, scratch / "new")
        )
        print(f"{folder.name}: {before:.1f} before, {after:.1f} after")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
