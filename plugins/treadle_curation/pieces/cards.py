"""The picture that other sites show for a link to a piece."""

import io
import textwrap
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders

from treadle_curation.models import Piece

SIZE, MARGIN = (1200, 630), 80
PAPER, INK, QUIET, ACCENT = "#fbf8f2", "#26211b", "#675e52", "#a8431f"


def card(piece: Piece) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.new("RGB", SIZE, PAPER)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 16, SIZE[1]), ACCENT)
    pen.text((MARGIN, 64), _lines(piece.title, 32, 1), INK, _font(62))
    pen.multiline_text((MARGIN, 180), _lines(piece.excerpt, 58, 5), QUIET, _font(36), spacing=18)
    pen.text((MARGIN, 566), piece.headline, ACCENT, _font(42), "ls")
    pen.text((SIZE[0] - MARGIN, 566), "Treadle", QUIET, _font(30), "rs")
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _lines(text: str, width: int, most: int) -> str:
    return textwrap.fill(text, width, max_lines=most, placeholder="…")


@cache
def _font(size: int) -> Any:
    from PIL import ImageFont

    hashed = Path(str(finders.find("built/hashed")))
    return ImageFont.truetype(next(hashed.glob("source-serif-4-latin-wght-normal-*.woff2")), size)
