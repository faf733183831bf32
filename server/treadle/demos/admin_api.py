from django.db import transaction
from ninja import Field, Router

from treadle.accounts.audit import audit
from treadle.accounts.authentication import Request, require_admin
from treadle.demos.models import DemoPolicy
from treadle.revisions import Revised, check_revision

router = Router()


class DemoPolicyChange(Revised):
    enabled: bool
    per_guest: int = Field(ge=1, le=10**6, description="Credits an hour")
    in_total: int = Field(ge=1, le=10**8, description="Credits an hour for all visitors")
    days_kept: int = Field(ge=1, le=365, description="For an idle guest")


@router.put("")
@transaction.atomic
def set_demo_policy(request: Request, body: DemoPolicyChange) -> None:
    """Whether visitors can try the demos, and how much they may do."""
    require_admin(request.user)
    policy = DemoPolicy.objects.select_for_update().get(pk=DemoPolicy.current().pk)
    check_revision(body.revision, policy.revision)
    wanted = body.model_dump(exclude={"revision"})
    if changes := [f"{name} to {value}" for name, value in wanted.items() if getattr(policy, name) != value]:
        DemoPolicy.objects.update(**wanted)
        audit(request.user, f"set the demos' {', '.join(changes)}")
