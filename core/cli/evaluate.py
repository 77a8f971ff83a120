"""Score the models on a labelled folder of photos or crops."""

import argparse
import json
from pathlib import Path

from .arguments import add_reading_options, progress_bar, settings_from

BROKEN_DOWN = ("detection_f", "end_to_end_f", "character_error_rate")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=Path,
        metavar="FOLDER",
        help="labelled photos, or crops with labels.tsv",
    )
    add_reading_options(parser)
    parser.add_argument(
        "--format", choices=("table", "json"), default="table", help="(default: table)"
    )


def run(args: argparse.Namespace) -> int:
    from ..evaluation.folders import evaluate
    from ..pipeline import Lafita

    lafita = Lafita(args.weights, args.device)
    settings = settings_from(args, lafita.defaults)
    evaluation = evaluate(lafita, args.folder, settings, progress_bar, args.task)
    if args.format == "json":
        by = {g: {n: _rounded(s) for n, s in parts.items()} for g, parts in evaluation.by.items()}
        scores = {"images": evaluation.images, **_rounded(evaluation.scores)}
        print(json.dumps(scores | ({"by": by} if by else {})))
        return 0
    print(f"{'images':<22}{evaluation.images:>6}")
    for name, value in evaluation.scores.items():
        print(f"{name:<22}{value:>6.1f}")
    columns = [name for name in BROKEN_DOWN if name in evaluation.scores]
    for group, parts in evaluation.by.items():
        print(f"\n{'by ' + group:<14}", *columns, sep="  ")
        for name, part in parts.items():
            print(f"{name:<14}", *(f"{part[c]:>{len(c)}.1f}" for c in columns), sep="  ")
    return 0


def _rounded(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 2) for name, value in scores.items()}
