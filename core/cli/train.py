"""Train a model. Run the same command again to resume."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..errors import LafitaError
from ..runtime.cards import MODELS, SHIPPED_WEIGHTS
from ..runtime.presets import PRESETS
from .arguments import add_device, positive_float, positive_int, whole_number


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", choices=MODELS)
    add("--out", type=Path, required=True, metavar="FOLDER", help="where the run is saved")
    add("--minutes", type=positive_float, required=True, help="the run's whole time budget")
    add("--recipe", type=Path, metavar="FILE", help="data, shares and sizes, in TOML")
    add(
        "--preset", choices=PRESETS, metavar="NAME", help=f"a paper's network: {', '.join(PRESETS)}"
    )
    repeated = partial(add, action="append", default=[], metavar="FOLDER")
    repeated("--data", help="a labelled folder to train on, with a share of 1; may be repeated")
    repeated("--validate", type=Path, help="a labelled folder to score at each save")
    add("--start-from", type=Path, metavar="FOLDER", help="weights to build on, or `shipped`")
    add("--save-every", type=positive_float, default=10.0, metavar="MINUTES", help="(default: 10)")
    add("--batch-size", type=positive_int, help="(default: by model and device)")
    add("--learning-rate", type=positive_float, help="the peak rate (default: by model)")
    add("--workers", type=whole_number, help="processes that prepare batches (default: by device)")
    add("--seed", type=whole_number, default=0, help="(default: 0)")
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    from ..training.loop import Run, train
    from ..training.recipe import Recipe, make_source, read_recipe
    from ..training.tasks import TASKS

    recipe = read_recipe(args.recipe) if args.recipe else Recipe()
    if preset := PRESETS.get(args.preset):
        if preset.model != args.model:
            raise LafitaError(f"{args.preset} is a preset of the {preset.model}")
        recipe = replace(
            recipe,
            architecture=preset.architecture | recipe.architecture,
            learning_rate=preset.learning_rate,
            notes=(f"The preset {args.preset}.", preset.note),
        )
    recipe = replace(
        recipe,
        data=(*recipe.data, *map(make_source, args.data)),
        validate=(*recipe.validate, *args.validate),
    )
    plan = Run(
        out=args.out,
        minutes=args.minutes,
        start_from=SHIPPED_WEIGHTS if args.start_from == Path("shipped") else args.start_from,
        device=args.device,
        workers=args.workers,
        batch_size=args.batch_size,
        learning_rate=args.learning_rate,
        save_every=args.save_every,
        seed=args.seed,
    )
    train(TASKS[args.model], recipe, plan, partial(print, flush=True))
    return 0
