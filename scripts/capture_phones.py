"""Make docs/images/phones.png from the real page, showing seeded games.

python -m scripts.capture_phones
"""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

from tests.lan import Lan
from tests.phone.chromium import chromium_on, new_phone
from tests.phone.scenes import staged

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "phones.png"
SCENES = {"trophy-swap": "light", "happy-take": "dark", "won": "light"}
_EDGE, _GAP, _CORNER = 12, 36, 44


def framed(screens: list[Image.Image]) -> Image.Image:
    width, height = (side + 2 * _EDGE for side in screens[0].size)
    picture = Image.new("RGBA", (len(screens) * (width + _GAP) - _GAP, height))
    for place, screen in enumerate(screens):
        x = place * (width + _GAP)
        case = x, 0, x + width - 1, height - 1
        ImageDraw.Draw(picture).rounded_rectangle(case, _CORNER, "#4a4650")
        glass = Image.new("L", screen.size)
        ImageDraw.Draw(glass).rounded_rectangle((0, 0, *screen.size), _CORNER - _EDGE, 255)
        picture.paste(screen, (x + _EDGE, _EDGE), glass)
    return picture


if __name__ == "__main__":
    screens = []
    with (
        Lan(1) as lan,
        tempfile.TemporaryDirectory() as scratch,
        chromium_on(lan.hosts[0], Path(scratch)) as browser,
    ):
        for name, page in staged(new_phone(browser, device_scale_factor=1.5)):
            if name in SCENES:
                page.emulate_media(color_scheme=SCENES[name])
                screens.append(Image.open(io.BytesIO(page.screenshot())))
    framed(screens).save(PICTURE, optimize=True)
    print(f"{PICTURE} ({PICTURE.stat().st_size // 1024} kB)")
