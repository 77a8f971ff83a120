"""What compiling costs each model against torch in fp32: `python -m benchmarks.precision DATA`."""

import sys
from pathlib import Path
from unittest.mock import patch

from core import Lafita, Settings
from core.evaluation.folders import evaluate

CHECKS = (
    ("evarest/dev", Settings("pan"), "end_to_end_f"),
    ("evarest/dev", Settings("boundary"), "end_to_end_f"),
    ("words/arabic-dev", Settings(), "word_accuracy"),
    ("words/arabic-dev", Settings(reader="patch"), "word_accuracy"),
    ("words/arabic-dev", Settings(reader="pan-bilstm"), "word_accuracy"),
    ("handwriting/lines-dev", Settings(), "character_accuracy"),
)


def main(data: Path) -> None:
    fast, exact = Lafita(device="cpu"), Lafita(device="cpu", compiled=False)
    for folder, settings, measure in CHECKS:
        ours = evaluate(fast, data / folder, settings).scores[measure]
        with patch("core.runtime.devices.has_bf16", return_value=False):
            theirs = evaluate(exact, data / folder, settings).scores[measure]
        name = f"{folder}, {settings.detector}, {settings.reader}"
        print(f"{name}: {measure} {ours:.1f}, and {theirs:.1f} in fp32", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
