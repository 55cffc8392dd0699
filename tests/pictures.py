"""Pages, screens and clinical pictures, drawn here because none that is real can be shipped."""

import io
import random
from functools import cache

from PIL import Image, ImageDraw, ImageFilter

from tests.support import encode, photo

REPORT = (
    "Laboratory report",
    "HbA1c      7.9 %      (4.0 - 5.6)",
    "Glucose      9.1 mmol/L      (3.9 - 5.5)",
    "LDL cholesterol      3.4 mmol/L      (< 3.0)",
    "Creatinine      71 umol/L      (45 - 90)",
)
CV = (
    "Curriculum vitae",
    "Nationality: Irish",
    "Education: MSc in Physics, 2019",
    "Skills: Python, optics, technical writing",
    "Experience: five years as a test engineer",
    "Languages: English and French",
)
FORM = ("Create your account", "Email address", "Password", "Remember me", "Cancel", "Continue")


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")


@cache
def page(lines, *, portrait=False):
    image = Image.new("RGB", (620, 800), "white")
    draw = ImageDraw.Draw(image)
    draw.text((50, 60), lines[0], "black", font_size=32)
    for row, line in enumerate(lines[1:]):
        draw.text((50, 240 + 70 * row), line, "black", font_size=22)
        draw.line((50, 280 + 70 * row, 570, 280 + 70 * row), "grey")
    if portrait:
        image.paste(opened(photo()).crop((130, 20, 330, 260)).resize((125, 150)), (445, 40))
    return encode(image, "PNG")


@cache
def chest_x_ray():
    image = Image.new("L", (512, 512))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((40, 50, 472, 600), 110, 150)
    draw.rectangle((200, 0, 312, 80), 150)
    for left in (85, 275):
        draw.ellipse((left, 80, left + 152, 440), 35)
    draw.ellipse((215, 250, 365, 430), 200)
    for left in (20, 390):
        draw.ellipse(
            (left + 30 - 100 * (left > 100), 400, left + 270 - 170 * (left > 100), 600), 190
        )
    image, ribs = image.filter(ImageFilter.GaussianBlur(12)), Image.new("L", (512, 512))
    draw = ImageDraw.Draw(ribs)
    for y in range(80, 400, 38):
        draw.arc((65, y, 300, y + 130), 170, 295, 255, 13)
        draw.arc((212, y, 447, y + 130), 245, 10, 255, 13)
    for y in range(0, 512, 30):
        draw.rounded_rectangle((234, y, 278, y + 25), 5, 255)
    return encode(Image.blend(image, ribs.filter(ImageFilter.GaussianBlur(3)), 0.25))


@cache
def rash():
    rng, image = random.Random(0), Image.new("RGB", (512, 512), (226, 178, 152))
    draw = ImageDraw.Draw(image, "RGBA")
    for _ in range(500):
        place = rng.gauss(256, 130), rng.gauss(256, 130)
        draw.circle(place, rng.uniform(2, 9), (190, 60, 65, rng.randint(50, 150)))
    grain = Image.frombytes("L", image.size, rng.randbytes(512 * 512)).convert("RGB")
    return encode(Image.blend(image.filter(ImageFilter.GaussianBlur(2.5)), grain, 0.05))


def blank(colour="white"):
    return encode(Image.new("RGB", (640, 480), colour))
