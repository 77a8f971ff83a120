"""Download the fonts that `lafita synth` draws with."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", metavar="FOLDER", help="(default: your user data folder)"
    )


def run(args: argparse.Namespace) -> int:
    from ..training.synth.font_install import install_fonts
    from ..training.synth.fonts import DEFAULT_FOLDER

    folder = args.folder or DEFAULT_FOLDER
    install_fonts(folder, print)
    print(f"The fonts are in {folder}")
    return 0
