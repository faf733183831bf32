"""Idempotency keys: a repeated request gets the first one's answer and changes nothing."""

import json
from collections.abc import Callable
from typing import Any

from django.db import transaction
from ninja.responses import NinjaJSONEncoder

from treadle.accounts.authentication import Request
from treadle.accounts.models import digest
from treadle.jobs.models import Receipt


@transaction.atomic
def once(request: Request, action: Callable[[], Any]) -> Any:
    """Run `action` in a transaction with its receipt, so both are stored or neither. Call any model before this."""
    key = request.headers.get("Idempotency-Key")
    if not key:
        return action()
    receipt, new = Receipt.objects.get_or_create(user=request.user, key=digest(f"{request.path} {key}"))
    if new:
        receipt.answer = json.loads(json.dumps(action(), cls=NinjaJSONEncoder))
        receipt.save()
    return receipt.answer
