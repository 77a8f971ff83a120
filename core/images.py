"""Turns files, bytes, Pillow images and arrays into upright 8-bit RGB pixels."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from .arrays import Pixels
from .errors import ImageError

register_heif_opener()

ImageSource: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Pixels

MAX_MEGAPIXELS = 120
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif"}
    | {".tif", ".tiff", ".bmp", ".gif"}
)
_HARMLESS = frozenset(
    {"jfif", "jfif_version", "jfif_unit", "jfif_density", "dpi", "progressive", "progression"}
    | {"icc_profile", "adobe", "adobe_transform", "gamma", "srgb", "chromaticity", "transparency"}
)
_TOO_LARGE = f"the image is larger than the limit of {MAX_MEGAPIXELS} megapixels"


def load_image(source: ImageSource) -> Pixels:
    """Decode `source` and apply its EXIF rotation. Arrays are grey, RGB or RGBA."""
    with _opened(source) as image:
        return _to_pixels(image)


def image_size(source: ImageSource) -> tuple[int, int]:
    """The upright width and height, from the header alone."""
    with _opened(source) as image:
        sideways = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.height, image.width) if sideways else image.size


def without_metadata(path: Path) -> tuple[bytes, str]:
    """The photo, upright and with no EXIF or XMP, as a JPEG or a PNG, and that file's suffix."""
    with _opened(path) as image:
        lossy = image.format in ("JPEG", "MPO", "HEIF", "AVIF")
        suffix = ".jpg" if lossy else ".png"
        image.load()
        if image.format in ("JPEG", "PNG") and _HARMLESS.issuperset(image.info):
            return path.read_bytes(), suffix
        file = io.BytesIO()
        Image.fromarray(_to_pixels(image)).save(file, "JPEG" if lossy else "PNG", quality=95)
        return file.getvalue(), suffix


@contextmanager
def _opened(source: ImageSource) -> Iterator[Image.Image]:
    try:
        if isinstance(source, np.ndarray | Image.Image):
            yield _within_limit(_from_array(source) if isinstance(source, np.ndarray) else source)
            return
        file = io.BytesIO(source) if isinstance(source, bytes) else source
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(file, formats=FORMATS)
        with image:
            # A phone JPEG (MPO) holds previews and depth maps as extra frames, not pages.
            if image.format != "MPO" and getattr(image, "is_animated", False):
                raise ImageError("the file has several pages or frames; save each as its own image")
            yield _within_limit(image)
    except UnidentifiedImageError:
        raise ImageError(
            "not an image (Lafita reads JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP and GIF)"
        ) from None
    except Image.DecompressionBombError:
        raise ImageError(_TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"the image is damaged or cut off ({error})"
        raise ImageError(cause) from error


def load_named(path: Path) -> Pixels:
    """For work that one bad file must stop: the error says which file it was."""
    try:
        return load_image(path)
    except ImageError as error:
        raise ImageError(f"{path}: {error}") from None


def find_images(paths: Iterable[Path]) -> Iterator[Path]:
    """Yield each file as it is, and the images directly inside each folder, by name."""
    for path in paths:
        if path.is_dir():
            names = sorted(os.listdir(path))
            yield from (
                path / name
                for name in names
                if not name.startswith(".") and os.path.splitext(name)[1].lower() in SUFFIXES
            )
        else:
            yield path


def resize(pixels: Pixels, size_wh: tuple[int, int]) -> Pixels:
    """Resize without aliasing, however great the reduction."""
    width, height = size_wh
    # Halving has a fast path in OpenCV, and bilinear sampling is sound for what remains.
    while pixels.shape[1] >= 2 * width and pixels.shape[0] >= 2 * height:
        half = (pixels.shape[1] // 2, pixels.shape[0] // 2)
        pixels = cv2.resize(pixels, half, interpolation=cv2.INTER_AREA)
    steep = pixels.shape[1] > 1.5 * width or pixels.shape[0] > 1.5 * height
    return cv2.resize(pixels, size_wh, interpolation=cv2.INTER_AREA if steep else cv2.INTER_LINEAR)


def rescale(pixels: Pixels, scale: float) -> Pixels:
    height, width = pixels.shape[:2]
    return resize(pixels, (max(1, round(width * scale)), max(1, round(height * scale))))


def _from_array(array: Pixels) -> Image.Image:
    colour = array.ndim == 3 and array.shape[2] in (3, 4)
    if array.dtype != np.uint8 or not array.size or not (colour or array.ndim == 2):
        raise ImageError(
            f"an array must be uint8 grey, RGB or RGBA, not {array.dtype} of shape {array.shape}"
        )
    return Image.fromarray(array)


def _within_limit(image: Image.Image) -> Image.Image:
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        raise ImageError(_TOO_LARGE)
    return image


def _to_pixels(image: Image.Image) -> Pixels:
    image.load()
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:  # It would copy any other too.
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image, np.float32)
        image = Image.fromarray((deep.clip(0) * (255 / max(deep.max(), 1e-6))).round().astype("u1"))
    if image.has_transparency_data:
        image = _flatten(image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _flatten(image: Image.Image) -> Image.Image:
    """Lay a transparent picture on the grey that is furthest from all that is drawn in it."""
    alpha = image.getchannel("A")
    counts = np.array(image.convert("L").histogram(mask=alpha.point(lambda a: 255 * (a > 127))))
    clash = {grey: counts[max(0, grey - 64) : grey + 64].sum() for grey in (255, 0, 128)}
    backdrop = Image.new("RGB", image.size, (min(clash, key=clash.__getitem__),) * 3)
    backdrop.paste(image, mask=alpha)
    return backdrop
