"""Polygon measurements and conversions."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from .arrays import Array, Polygon


def box(width: float, height: float) -> Polygon:
    """The corners of a picture, clockwise from the top left."""
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)


def corners(xyxy: Array) -> Polygon:
    """The same, for a box given as left, top, right and bottom."""
    return xyxy[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2).astype(np.float32)


def bounds(polygon: Polygon) -> Array:
    """Left, top, right and bottom."""
    return np.concatenate([polygon.min(0), polygon.max(0)])


def box_overlaps(ones: Array, others: Array) -> tuple[Array, Array, Array, Array]:
    """For each pair from two (K, 4) sets of boxes that meet: their two indices, their IoU, and the
    share of the smaller that lies in the larger."""
    one, other = shapely.STRtree(shapely.box(*others.T)).query(shapely.box(*ones.T))
    a, b = ones[one], others[other]
    shared = (np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])).prod(1)
    areas = np.array([(x[:, 2:] - x[:, :2]).prod(1) for x in (a, b)]).clip(1e-6)
    return one, other, shared / (areas.sum(0) - shared), shared / areas.min(0)


def to_shape(polygon: Polygon) -> BaseGeometry:
    """A valid shapely area, even from a single point or an outline that crosses itself."""
    if len(polygon) < 3:
        return shapely.Polygon()
    shape = shapely.Polygon(polygon)
    if shape.is_valid:
        return shape
    return shapely.make_valid(shape, method="structure", keep_collapsed=False)


def outlines(shape: BaseGeometry) -> list[Polygon]:
    """The outer ring of each part of `shape`, largest first."""
    parts = sorted(shapely.get_parts(shape), key=lambda part: -part.area)
    return [np.array(part.exterior.coords[:-1], np.float32) for part in parts if part.area > 0]


def thickness(polygon: Polygon) -> float:
    """The short side of the rectangle with this area and perimeter: a word's height, even bent."""
    points = polygon.astype(np.float32)
    area, half = cv2.contourArea(points), cv2.arcLength(points, True) / 2
    discriminant = half**2 - 4 * area
    return float((half - np.sqrt(discriminant)) / 2 if discriminant > 0 else np.sqrt(area))


def transform(polygon: Polygon, matrix: Array) -> Polygon:
    """Apply a 2×3 affine matrix."""
    return (polygon @ matrix[:, :2].T + matrix[:, 2]).astype(np.float32)


def fill(canvas: Array, polygon: Polygon, value: int) -> None:
    """Paint a polygon on `canvas` with sub-pixel corners."""
    cv2.fillPoly(canvas, [np.round((polygon - 0.5) * 16).astype(np.int32)], value, shift=4)
