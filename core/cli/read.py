"""Read the text in photos."""

import argparse
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from ..errors import ImageError, LafitaError
from ..results import Result
from ..runtime.device_names import is_cpu
from .arguments import add_reading_options, settings_from

AT_ONCE = {"cpu": 2, "cuda": 12}
"""Images in hand at once, so that some are decoded and outlined while others are in a network."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", type=Path, nargs="+", metavar="PATH", help="an image, or a folder of images"
    )
    add_reading_options(parser)
    parser.add_argument(
        "--format", choices=("text", "jsonl"), default="text", help="(default: text)"
    )


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from ..export import headed_text, json_line
    from ..images import find_images
    from ..pipeline import Lafita

    paths = list(find_images(args.paths))
    if not paths:
        raise LafitaError(f"no images in {', '.join(map(str, args.paths))}")
    lafita = Lafita(args.weights, args.device)
    settings = settings_from(args, lafita.defaults)
    at_once = AT_ONCE["cpu" if is_cpu(lafita.device) else "cuda"]
    several = len(paths) > 1
    status = 0
    started = tqdm(
        _ahead(lambda path: lafita.read_as(args.task or "photo", path, settings), paths, at_once),
        total=len(paths),
        unit=" images",
        leave=False,
        disable=None if several else True,
    )
    for path, pending in zip(paths, started, strict=True):
        outcome: Result | ImageError
        try:
            outcome = result = pending.result()
            if not result.lines:
                tqdm.write(f"{path}: no text found", sys.stderr)
        except ImageError as error:
            outcome, status = error, 1
            tqdm.write(f"{path}: {error}", sys.stderr)
        if args.format == "jsonl":
            tqdm.write(json_line(str(path), outcome))
        elif isinstance(outcome, Result) and outcome.lines:
            tqdm.write(headed_text(str(path), outcome) if several else outcome.text)
        sys.stdout.flush()
    return status


def _ahead(
    read: Callable[[Path], Result], paths: Iterable[Path], at_once: int
) -> Iterator[Future[Result]]:
    """Each path's reading, in order, with only the next few started."""
    with ThreadPoolExecutor(at_once) as pool:
        started: deque[Future[Result]] = deque()
        for path in paths:
            started.append(pool.submit(read, path))
            if len(started) > at_once:
                yield started.popleft()
        yield from started
