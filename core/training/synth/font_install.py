"""Fetches openly licensed fonts for the generator: Fontsource's from npm, and Debian's."""

import base64
import hashlib
import io
import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import urlopen

from ...errors import LafitaError

REGISTRY = "https://registry.npmjs.org/@fontsource"

ARABIC_FAMILIES = """
alexandria almarai amiri aref-ruqaa baloo-bhaijaan-2 beiruti cairo changa el-messiri harmattan
ibm-plex-sans-arabic jomhuria katibeh kufam lalezar lateef lemonada mada marhey markazi-text mirza
noto-kufi-arabic noto-naskh-arabic noto-sans-arabic playpen-sans-arabic rakkas readex-pro reem-kufi
rubik scheherazade-new tajawal vazirmatn vibes zain cascadia-code gulzar noto-nastaliq-urdu parastoo
"""
LATIN_FAMILIES = """
abril-fatface alfa-slab-one anton archivo-black arimo audiowide bangers barlow-condensed bebas-neue
berkshire-swash bitter bodoni-moda bree-serif carlito caveat chewy cinzel comfortaa comic-neue
cookie courgette courier-prime dancing-script eb-garamond exo-2 fjalla-one fredoka great-vibes
josefin-sans jost kaushan-script lato libre-baskerville lobster luckiest-guy merriweather michroma
montserrat open-sans orbitron oswald overpass pacifico permanent-marker playfair-display poppins
pt-serif raleway righteous roboto roboto-slab russo-one rye satisfy stardos-stencil teko tinos
ubuntu yellowtail almendra amatic-sc black-ops-one bowlby-one bungee-inline fugaz-one graduate
grand-hotel limelight lobster-two londrina-outline medievalsharp monoton oleo-script patrick-hand
pirata-one playball poiret-one sancreek shrikhand smokum special-elite titan-one ultra
unifrakturcook
"""
OTHER_FAMILIES = """
alegreya-sans black-han-sans do-hyeon heebo hind hind-siliguri kosugi-maru ma-shan-zheng
long-cang noto-sans-sc noto-serif-sc play zcool-qingke-huangyou zcool-xiaowei
"""
"""For the scripts that a reader is taught to mark as unread."""
DEBIAN_PACKAGES = ("fonts-arabeyes", "fonts-kacst", "fonts-kacst-one", "fonts-dejavu-core")

_WANTED = re.compile(r".*-(arabic|latin)-([34579]00-normal|700-italic)\.woff|LICENSE")
_OTHERS_WANTED = re.compile(
    r".*-(bengali|chinese-simplified|cyrillic|devanagari|greek|hebrew|japanese|korean)"
    r"-[47]00-normal\.woff|LICENSE"
)


def install_fonts(folder: Path, report: Callable[[str], None]) -> None:
    """Fill `folder` with a subfolder a family. Families that are already there are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    families = (ARABIC_FAMILIES + LATIN_FAMILIES + OTHER_FAMILIES).split()
    missing = [folder / family for family in families if not (folder / family).exists()]
    with ThreadPoolExecutor(4) as pool:
        for family, _ in zip(missing, pool.map(_fetch_family, missing), strict=True):
            report(f"Installed {family.name}")
    if not shutil.which("apt-get"):
        report("Debian's Arabic fonts need apt-get, so they were left out")
        return
    for package in DEBIAN_PACKAGES:
        _fetch_debian(package, folder)
        report(f"Installed {package}")


def _fetch_family(target: Path) -> None:
    try:
        with urlopen(f"{REGISTRY}/{target.name}/latest", timeout=60) as response:
            release = json.load(response)["dist"]
        with urlopen(release["tarball"], timeout=120) as response:
            content = response.read()
    except OSError as error:
        raise LafitaError(f"cannot download the font {target.name}: {error}") from None
    digest = base64.b64encode(hashlib.sha512(content).digest()).decode()
    if release["integrity"] != f"sha512-{digest}":
        raise LafitaError(f"the download of the font {target.name} is damaged; try again")
    partial = target.with_name(f".{target.name}")
    partial.mkdir(exist_ok=True)
    wanted = _OTHERS_WANTED if target.name in OTHER_FAMILIES.split() else _WANTED
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            name = Path(member.name).name
            if wanted.fullmatch(name) and (file := archive.extractfile(member)):
                (partial / name).write_bytes(file.read())
    partial.rename(target)


def _fetch_debian(package: str, folder: Path) -> None:
    """Unpack a package's fonts without installing it, which needs no root."""
    with tempfile.TemporaryDirectory() as scratch:
        fetch = subprocess.run(
            ["apt-get", "download", package], cwd=scratch, capture_output=True, text=True
        )
        if fetch.returncode:
            raise LafitaError(
                f"cannot download {package}; run `apt-get update` first ({fetch.stderr.strip()})"
            )
        subprocess.run(["dpkg-deb", "-x", next(Path(scratch).glob("*.deb")), scratch], check=True)
        for font in Path(scratch).rglob("*.ttf"):
            family = folder / font.stem.removesuffix("-Bold")
            family.mkdir(exist_ok=True)
            shutil.copy(font, family)
            shutil.copy(Path(scratch, "usr/share/doc", package, "copyright"), family / "LICENSE")
