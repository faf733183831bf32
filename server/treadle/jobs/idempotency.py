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
    """Run `action` and store its answer under the request's key, in one transaction. Call any model before this."""
    key = request.headers.get("Idempotency-Key")
    if not key:
        return action()
    stored, new = Receipt.objects.get_or_create(user=request.user, key=digest(f"{request.path} {key}"))
    if new:
        stored.answer = json.loads(json.dumps(action(), cls=NinjaJSONEncoder))
        stored.save()
    return stored.answer
