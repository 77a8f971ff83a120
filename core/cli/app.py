"""Open the workbench in a browser."""

import argparse
import os
from pathlib import Path

from ..pipeline import Lafita
from .arguments import add_models, positive_int

SCRIPT = Path(__file__).resolve().parents[2] / "app.py"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=positive_int, help="(default: 8501, or the next free one)")
    parser.add_argument(
        "--share-as",
        metavar="HOST",
        help="let anyone who can reach this computer under this name or address use the app, "
        "without Review (default: only this computer)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_models(parser)


def run(args: argparse.Namespace) -> int:
    from streamlit.web.cli import main as streamlit

    lafita = Lafita(args.weights, args.device)
    os.environ.update(LAFITA_WEIGHTS=str(lafita.weights.resolve()), LAFITA_DEVICE=lafita.device)
    options = [f"--server.port={args.port}"] if args.port else []
    if args.share_as:
        options += [f"--server.address={args.share_as}", f"--server.allowedHosts={args.share_as}"]
        options += [f"--browser.serverAddress={args.share_as}", "--client.showErrorDetails=none"]
    if args.no_browser:
        options.append("--server.headless=true")
    # The address and the privacy settings are in .streamlit/config.toml, beside the script.
    streamlit(["run", str(SCRIPT), *options], prog_name="streamlit", standalone_mode=False)
    return 0
