"""The packages depend on one another in one direction."""

import ast

import pytest

from .support import ROOT

ORDER = [
    "text",
    "formats",
    "postprocess",
    "runtime",
    "handwriting",
    "evaluation",
    "review",
    "training",
    "cli",
]


def imported(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            yield ".".join(filter(None, (*base, node.module)))


@pytest.mark.parametrize("package", [*ORDER, "."])
def test_core_imports_only_what_comes_before_it(package):
    later = ORDER[ORDER.index("handwriting" if package == "." else package) + 1 :]
    banned = (
        *(f"core.{name}" for name in later),
        "ui",
        "plotly",
        *["streamlit"] * (package != "cli"),
    )
    paths = list((ROOT / "core" / package).glob("*.py" if package == "." else "**/*.py"))
    assert paths
    assert [(p.name, name) for p in paths for name in imported(p) if name.startswith(banned)] == []
