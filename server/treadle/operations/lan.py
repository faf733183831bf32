"""`treadle serve --lan`: serving the local network over plain HTTP."""

import socket

from django.conf import settings

from treadle import config
from treadle.addresses import lan_addresses
from treadle.errors import Refused


def check_lan() -> list[str]:
    """Refuse if `--lan` cannot work. Otherwise return this computer's addresses on the local network."""
    if config.public_url():
        raise Refused("TREADLE_URL already gives the address that people open. Use --host with it, in place of --lan.")
    if not (addresses := lan_addresses()):
        raise Refused("This computer is on no network. Join the Wi-Fi or hotspot that the phones use, and try again.")
    return addresses


def answer_to(addresses: list[str], port: int) -> None:
    """Accept requests sent to these addresses or to this computer's name, and put the first address in links."""
    name = socket.gethostname().lower().removesuffix(".local")
    settings.ALLOWED_HOSTS += [*addresses, name, f"{name}.local"]
    settings.LAN_ORIGIN = f"http://{addresses[0]}:{port}"
