"""MSRA-TD500: a line of text a row, as `index difficult x y width height radians`."""

import math

import cv2

from .labels import Label


def parse(line: str) -> Label:
    fields = line.split()
    if len(fields) != 7:
        raise ValueError("expected seven numbers: index difficult x y width height radians")
    _, difficult, x, y, width, height, radians = map(float, fields)
    rectangle = ((x + width / 2, y + height / 2), (width, height), math.degrees(radians))
    return Label(cv2.boxPoints(rectangle), ignored=bool(difficult))
