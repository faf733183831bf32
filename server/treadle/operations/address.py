"""The server's address, saved in the data folder so that commands can print complete links."""

from django.conf import settings

from treadle import config
from treadle.errors import Refused


def note_address(address: str) -> None:
    (settings.DATA_DIR / "address").write_text(address)


def last_address() -> str:
    if url := config.public_url():
        return url.geturl()
    try:
        return (settings.DATA_DIR / "address").read_text()
    except FileNotFoundError:
        raise Refused(f"No server has run in {settings.DATA_DIR}. Start one, or set TREADLE_DATA_DIR.") from None
