import numpy as np
import pytest
from PIL import Image

from core import ImageError
from core.images import find_images, load_image

from .support import lettered, saved

PLAIN = lettered("Exit", (160, 96), em=40, ink="navy", paper="gold")
T = Image.Transpose
STORED_AS = {2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE}
STORED_AS |= {6: T.ROTATE_90, 7: T.TRANSVERSE, 8: T.ROTATE_270}


def differs_by(content, image):
    return np.abs(load_image(content).astype(int) - np.asarray(image.convert("RGB"))).mean()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF"])
def test_formats(kind):
    assert differs_by(saved(PLAIN, kind), PLAIN) < 5


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "TIFF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_exif_rotation_is_applied_once(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(PLAIN.transpose(STORED_AS[orientation]), kind, exif=exif.tobytes())
    assert differs_by(content, PLAIN) < 5


def test_sixteen_bits_read_as_eight():
    grey = lettered("Exit", (160, 96), mode="L")
    assert differs_by(saved(Image.fromarray(np.asarray(grey) * np.uint16(257)), "TIFF"), grey) == 0


@pytest.mark.parametrize("ink", ["black", "white"])
def test_text_on_transparency_survives(ink):
    clear = (0, 0, 0, 0) if ink == "black" else (255, 255, 255, 0)
    assert np.ptp(load_image(saved(lettered("Exit", ink=ink, paper=clear, mode="RGBA")))) == 255


def test_a_phone_jpeg_with_a_preview_frame_opens():
    content = saved(PLAIN, "MPO", save_all=True, append_images=[PLAIN.resize((40, 24))])
    assert differs_by(content, PLAIN) < 5


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "not an image"),
        (b"%PDF-1.7", "not an image"),
        (saved(PLAIN, "JPEG")[:900], "cut off"),
        (saved(PLAIN, "TIFF", save_all=True, append_images=[PLAIN]), "several pages"),
        (saved(Image.new("1", (12_000, 11_000))), "120 megapixels"),
        (np.zeros((4, 4, 3)), "must be uint8"),
        ("no such photo.jpg", "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(source, cause):
    with pytest.raises(ImageError, match=cause):
        load_image(source)


def test_folders_give_their_images_by_name(tmp_path):
    for name in ("لافتة.JPG", "a.heic", "a.txt", "._a.heic"):
        (tmp_path / name).touch()
    assert [path.name for path in find_images([tmp_path])] == ["a.heic", "لافتة.JPG"]
