"""Score the models on a labelled folder of photos or crops."""

import argparse
import json
from functools import partial
from pathlib import Path

from ..errors import LafitaError
from .arguments import add_reading_options, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=Path,
        metavar="FOLDER",
        help="photos with a label file each, or crops with labels.tsv",
    )
    add_reading_options(parser)
    parser.add_argument(
        "--format", choices=("table", "json"), default="table", help="(default: table)"
    )


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from ..evaluation.folders import evaluate
    from ..formats import crops
    from ..pipeline import Lafita

    if args.task and (args.task == "crop") != crops.holds_crops(args.folder):
        has = "has no" if args.task == "crop" else "is a folder of crops, with"
        raise LafitaError(f"--task {args.task} does not fit: {args.folder} {has} {crops.FILE_NAME}")
    progress = partial(tqdm, unit=" images", leave=False, disable=None)
    lafita = Lafita(args.weights, args.device)
    evaluation = evaluate(lafita, args.folder, settings_from(args, lafita.defaults), progress)
    if args.format == "json":
        scores = {name: round(value, 2) for name, value in evaluation.scores.items()}
        print(json.dumps({"images": evaluation.images, **scores}))
    else:
        print(f"{'images':<22}{evaluation.images:>6}")
        for name, value in evaluation.scores.items():
            print(f"{name:<22}{value:>6.1f}")
    return 0
