"""Links that other people's devices can open."""

from treadle.addresses import is_shareable, qr_image, shareable_url

__all__ = ["is_shareable", "qr_image", "shareable_url"]
