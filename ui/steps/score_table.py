"""Precision, recall and F of the photo on show, against its labels."""

from collections.abc import Mapping

from core.evaluation.scores import PhotoTally, predictions, unread_predictions

from .step import Run


def scores_html(runs: Mapping[str, Run]) -> str:
    """A row for the outlines and one for what was read, for each named run."""
    rows = []
    for name, run in runs.items():
        for stage, tally in _tallies(run).items():
            cells = "".join(f"<td>{value:.1f}</td>" for value in tally.detection().values())
            which = f"<small>{name}</small>" if len(runs) > 1 else ""
            rows.append(f"<tr><th>{stage}{which}</th>{cells}</tr>")
    head = "<thead><tr><th></th><th>Precision</th><th>Recall</th><th>F</th></tr></thead>"
    return f'<table class="scores">{head}<tbody>{"".join(rows)}</tbody></table>'


def _tallies(run: Run) -> dict[str, PhotoTally]:
    if not (labelled := run.labelled):
        return {}
    stages = {} if labelled.whole_lines else {"Outlines": unread_predictions(run.trace)}
    stages["After reading"] = predictions(run.result, labelled.whole_lines)
    tallies = {stage: PhotoTally() for stage in stages}
    for stage, found in stages.items():
        tallies[stage].add(found, labelled.labels)
    return tallies
