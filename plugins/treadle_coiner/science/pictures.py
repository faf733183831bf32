"""Reading an uploaded picture."""

import io
import warnings

from PIL import Image, ImageOps

from treadle.sdk.errors import Refused

MOST_BYTES = 20 * 2**20
MOST_PIXELS = 64_000_000
SIDE = 512
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


def reduced(upload: bytes) -> bytes:
    """An upright JPEG of at most `SIDE` pixels a side, with none of the upload's metadata."""
    if len(upload) > MOST_BYTES:
        raise Refused(f"The picture is over the limit of {MOST_BYTES >> 20} MB. Save a smaller copy.", 413)
    enormous = Refused(f"The picture has over {MOST_PIXELS // 10**6} million pixels. Save a smaller copy.", 413)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(upload), formats=FORMATS)
        if picture.width * picture.height > MOST_PIXELS:
            raise enormous
        picture.thumbnail((SIDE, SIDE))
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise enormous from error
    except (OSError, ValueError, SyntaxError) as error:
        raise Refused("The file is damaged, or is not a JPEG, PNG, WebP or GIF picture.") from error
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    flat.save(saved := io.BytesIO(), "JPEG", quality=90)
    return saved.getvalue()
