"""Argument types, and the options that several subcommands share."""

import argparse
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from ..errors import LafitaError
from ..formats.folders import FORMATS
from ..settings import DEFAULTS, DETECTORS, READERS, TASKS, Settings
from ..settings_file import changed, parse_settings

T = TypeVar("T")


def positive_int(text: str) -> int:
    if (value := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return value


def whole_number(text: str) -> int:
    if (value := int(text)) < 0:
        raise argparse.ArgumentTypeError("must be 0 or more")
    return value


def positive_float(text: str) -> float:
    if not 0 < (value := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("must be above 0")
    return value


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", help="auto, cpu, cuda or cuda:N (default: $LAFITA_DEVICE, or auto)"
    )


def add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--weights",
        type=Path,
        metavar="FOLDER",
        help="use the models in this folder (default: $LAFITA_WEIGHTS, or the shipped ones)",
    )
    add_device(parser)


def add_export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="FOLDER", help="a new or empty folder")
    parser.add_argument("--to", choices=FORMATS, required=True)


def progress_bar(images: Sequence[T]) -> Iterable[T]:
    """On standard error, if that is a terminal."""
    from tqdm import tqdm

    return tqdm(images, unit=" images", leave=False, disable=None)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task",
        choices=TASKS,
        help="find Arabic and English text, take each image as one word or line of it, or box "
        "handwritten Chinese characters",
    )
    parser.add_argument("--detector", choices=DETECTORS, help=f"(default: {DEFAULTS.detector})")
    parser.add_argument("--reader", choices=READERS, help=f"(default: {DEFAULTS.reader})")
    parser.add_argument(
        "--settings",
        type=Path,
        metavar="FILE",
        help="switches saved from the app; --detector and --reader override it",
    )
    add_models(parser)


def settings_from(args: argparse.Namespace, base: Settings) -> Settings:
    try:
        settings = parse_settings(args.settings.read_bytes(), base) if args.settings else base
    except LafitaError as error:
        raise LafitaError(f"{args.settings}: {error}") from None
    chosen = {name: getattr(args, name) for name in ("detector", "reader")}
    return changed(settings, {name: value for name, value in chosen.items() if value})
