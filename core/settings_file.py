"""Settings as a JSON file, and single settings by dotted name, such as `pan.min_score`."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from .errors import LafitaError
from .settings import DEFAULTS, Settings

FORMAT = 1


def format_settings(settings: Settings) -> str:
    return json.dumps({"format": FORMAT, **asdict(settings)}, indent=2) + "\n"


def parse_settings(content: bytes, base: Settings = DEFAULTS) -> Settings:
    """What the file leaves out is taken from `base`."""
    try:
        table = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise LafitaError(f"not a JSON settings file: {error}") from None
    if not isinstance(table, dict):
        raise LafitaError("not a settings file: expected a JSON object")
    if (version := table.pop("format", FORMAT)) != FORMAT:
        raise LafitaError(f"the settings have format {version}; this release reads format {FORMAT}")
    return changed(base, _flatten(table))


def by_name(settings: Settings) -> dict[str, Any]:
    return _flatten(asdict(settings))


def changed(settings: Settings, values: Mapping[str, Any]) -> Settings:
    known = by_name(settings)
    for name, value in values.items():
        if name not in known:
            raise LafitaError(f"there is no setting called {name}")
        group, _, leaf = name.rpartition(".")
        change = {group: replace(getattr(settings, group), **{leaf: value})} if group else None
        settings = replace(settings, **(change or {leaf: value}))
    return settings


def _flatten(table: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in table.items():
        inner = value.items() if isinstance(value, dict) else None
        flat |= {name: value} if inner is None else {f"{name}.{k}": v for k, v in inner}
    return flat
