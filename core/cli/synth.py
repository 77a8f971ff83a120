"""Render labelled words, scenes or handwriting."""

import argparse
from pathlib import Path

from .arguments import positive_int, whole_number


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "kind",
        choices=("words", "scenes", "iyad", "negatives", "handwriting"),
        help="crops for a reader; photos for a detector; each text in 16 fonts on 3 backgrounds; "
        "crops that only look like text; or Chinese lines and pages with YOLO boxes",
    )
    parser.add_argument("out", type=Path, metavar="FOLDER", help="a new or empty folder")
    parser.add_argument("--count", type=positive_int, default=1000, help="(default: 1000)")
    parser.add_argument(
        "--photos",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="labelled training photos that lend backgrounds and words; may be repeated",
    )
    parser.add_argument(
        "--glyphs",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="for handwriting: real characters, as strokes or scans; may be repeated",
    )
    parser.add_argument(
        "--fonts", type=Path, metavar="FOLDER", help="(default: where `lafita fonts` puts them)"
    )
    parser.add_argument("--seed", type=whole_number, default=0, help="(default: 0)")
    parser.add_argument("--workers", type=positive_int, help="processes (default: one a core)")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from ..training.penmanship.folders import write_pages
    from ..training.synth.folders import gather, write_folder
    from ..training.synth.fonts import DEFAULT_FOLDER
    from ..training.synth.negatives import write_negatives

    if args.kind == "negatives":
        written = write_negatives(args.out, args.count, args.photos, args.seed)
    elif args.kind == "handwriting":
        written = write_pages(args.out, args.count, args.glyphs, args.seed)
    else:
        materials = gather(args.fonts or DEFAULT_FOLDER, args.photos, args.seed)
        written = write_folder(args.kind, args.out, args.count, materials, args.seed, args.workers)
    count = sum(1 for _ in tqdm(written, total=args.count, unit=" pictures", disable=None))
    print(f"Wrote {count} pictures to {args.out}")
    return 0
