"""Print a Markdown table of detection scores with each post-processing step off in turn."""

import argparse
from pathlib import Path

from .arguments import add_models


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="photos with word labels")
    parser.add_argument(
        "--against",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="add a row for the detector in this folder of models; may be repeated",
    )
    add_models(parser)


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from ..errors import LafitaError
    from ..evaluation.ablation import ablation_rows, default_rows, markdown_table, score
    from ..formats.folders import read_photos
    from ..pipeline import Lafita

    photos = read_photos(args.folder)
    if any(photo.whole_lines for photo in photos):
        raise LafitaError(f"{args.folder} labels whole lines, and the detectors outline words")
    main = Lafita(args.weights, args.device)
    plans = [(main, ablation_rows(main))]
    for folder in args.against:
        other = Lafita(folder, args.device)
        plans.append((other, default_rows(other, folder.resolve().name)))
    for lafita, rows in plans:
        score(lafita, rows, tqdm(photos, unit=" photos", leave=False, disable=None))
    print(markdown_table(row for _, rows in plans for row in rows))
    return 0
