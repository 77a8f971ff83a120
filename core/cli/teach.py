"""Fine-tune a model on a collection's labels and corrections."""

import argparse
import re
from functools import partial
from itertools import count
from pathlib import Path

from ..errors import LafitaError
from ..runtime.cards import HANDWRITING_MODELS, ModelName
from .arguments import add_models, positive_float


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("collection", metavar="NAME")
    add(
        "--model",
        choices=("reader", "detector", *HANDWRITING_MODELS),
        help="(default: reader, or for handwriting both of its models in turn)",
    )
    add("--minutes", type=positive_float, default=1.0, help="(default: 1)")
    add("--out", type=Path, metavar="FOLDER", help="(default: a new folder that the app lists)")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="FOLDER",
        help="another labelled folder to train on too, so that less is forgotten; may be repeated",
    )
    add_models(parser)


def run(args: argparse.Namespace) -> int:
    from ..home import default_weights, home
    from ..review.exporting import labelled_photos
    from ..review.store import Store
    from ..training.loop import Run
    from ..training.recipe import make_source
    from ..training.teach import teach

    store = Store()
    collection = store.collection(args.collection)
    handwritten = collection.task == "handwriting"
    models: tuple[ModelName, ...] = HANDWRITING_MODELS if handwritten else ("reader",)
    if args.model:
        if (args.model in HANDWRITING_MODELS) != handwritten:
            raise LafitaError(f"the {args.model} model cannot learn from this kind of collection")
        models = (args.model,)
    stem = re.sub(r"\W+", "-", collection.name).strip("-")[:40] or "taught"
    names = (home() / "weights" / f"{stem}-{number}" for number in count(1))
    out = args.out or next(folder for folder in names if not folder.exists())
    plan = Run(out, args.minutes, device=args.device, save_every=args.minutes)
    photos, keep = labelled_photos(store, collection), list(map(make_source, args.keep))
    base = args.weights or default_weights()
    teach(models, photos, collection.name, base, plan, keep, partial(print, flush=True))
    where = (
        f"Choose {out.name} under Models in the app's sidebar, or pass" if not args.out else "Pass"
    )
    print(f"{where} --weights {out}")
    return 0
