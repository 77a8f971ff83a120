"""OpenVINO, without its telemetry. Import it from here, and before NNCF."""

import sys

# Importing either reports the fact over the network, unless this package cannot be imported.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

import openvino  # noqa: E402

__all__ = ["openvino"]
