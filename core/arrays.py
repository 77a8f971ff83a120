"""Names for the array shapes that cross module borders."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]
"""(height, width, 3) uint8, RGB."""

Polygon: TypeAlias = NDArray[Any]
"""(points, 2) floats, x then y. Pixel (i, j) covers the square from (i, j) to (i + 1, j + 1)."""

Mask: TypeAlias = NDArray[Any]
"""(height, width) bool."""

Labels: TypeAlias = NDArray[Any]
"""(height, width) int32: 0 for background, else the number of an instance."""

Array: TypeAlias = NDArray[Any]
"""Any other array; its docstring gives the shape."""
