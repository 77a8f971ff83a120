"""Import, list, export and delete the Review page's collections."""

import argparse
import sys
from pathlib import Path

from .arguments import add_export, add_models, progress_bar


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, run: object, purpose: str) -> argparse.ArgumentParser:
        made = actions.add_parser(name, help=purpose, description=purpose)
        made.set_defaults(action=run)
        if name != "list":
            made.add_argument("collection", metavar="NAME")
        return made

    adding = action(
        "import", _import, "Add photos and labels, and read them. Run it again to resume."
    )
    adding.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a folder, zip or file")
    adding.add_argument(
        "--task",
        choices=("photo", "handwriting"),
        help="for a new collection (default: by its labels)",
    )
    add_models(adding)
    action("list", _list, "List the collections.")
    exporting = action("export", _export, "Write the labels and corrections.")
    add_export(exporting)
    exporting.add_argument(
        "--predictions", action="store_true", help="also write what no one has checked"
    )
    deleting = action("delete", _delete, "Delete a collection, with its corrections.")
    deleting.add_argument("--yes", action="store_true", required=True, help="this cannot be undone")


def run(args: argparse.Namespace) -> int:
    return args.action(args) or 0


def _import(args: argparse.Namespace) -> int:
    from ..formats.delivery import unpacked
    from ..pipeline import Lafita
    from ..review import findings, importing, runs
    from ..review.store import Store

    store, lafita = Store(), Lafita(args.weights, args.device)
    with unpacked(args.paths) as delivery:
        name = args.collection
        collection = store.find(name) or store.create(name, args.task or delivery.task)
        receipt = importing.add(store, collection, delivery, progress_bar)
    print(receipt)
    started = runs.start_run(store, collection, lafita, lafita.defaults)
    worker = runs.Worker(store, started, lafita)
    for photo in progress_bar(runs.unread(store, started) + runs.outdated(store, started)):
        worker.work_on(photo)
    for fault in (faults := receipt.faults + findings.unreadable(store, started)):
        print(fault, file=sys.stderr)
    return int(bool(faults))


def _list(args: argparse.Namespace) -> None:
    from ..review.store import Store

    store = Store()
    for collection in store.collections():
        photos = store.photos(collection)
        labelled = sum(photo.labelled for photo in photos)
        print(f"{collection.name}\t{collection.task}\t{len(photos)} photos\t{labelled} labelled")


def _export(args: argparse.Namespace) -> None:
    from ..formats.folders import write_folder
    from ..review.exporting import labelled_photos
    from ..review.store import Store

    store = Store()
    photos = list(labelled_photos(store, store.collection(args.collection), None, args.predictions))
    write_folder(args.out, progress_bar(photos), args.to)
    print(f"Wrote {args.out} (photos: {len(photos):,})")


def _delete(args: argparse.Namespace) -> None:
    from ..review.store import Store

    store = Store()
    store.delete(store.collection(args.collection))
