"""API keys at rest, encrypted under the install's secret key."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from treadle.errors import Refused


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("treadle.keys", "", algorithm="sha256").digest()))


def encrypt(key: str) -> str:
    return _cipher().encrypt(key.encode()).decode() if key else ""


def decrypt(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        raise Refused(
            "This model's key was stored under another secret key. The admin must enter it again.", 500
        ) from None
