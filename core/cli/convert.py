"""Write a labelled folder in another annotation format."""

import argparse
import sys
from pathlib import Path

from ..errors import LafitaError
from .arguments import add_export, progress_bar


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", type=Path, metavar="SOURCE", help="a folder or a zip, in any format"
    )
    add_export(parser)


def run(args: argparse.Namespace) -> int:
    from dataclasses import replace

    from ..formats.delivery import unpacked
    from ..formats.folders import FORMATS, write_folder

    with unpacked([args.source]) as delivery:
        photos = [replace(labels, name=name) for name, _, labels in delivery.photos if labels]
        for fault in delivery.faults:
            print(fault, file=sys.stderr)
        if not photos:
            raise LafitaError(f"{args.source} holds no labels that could be read")
        write_folder(args.out, progress_bar(photos), args.to)
    print(f"Wrote {args.out} (photos: {len(photos):,})")
    if unlabelled := len(delivery.photos) - len(photos):
        print(f"Left out {unlabelled} photos that have no labels", file=sys.stderr)
    if loses := FORMATS[args.to].loses:
        print(f"This format cannot hold {loses}", file=sys.stderr)
    return int(bool(delivery.faults))
