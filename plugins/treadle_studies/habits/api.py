from ninja import Router

from treadle.sdk.people import Request
from treadle_studies.habits.efficiency import Efficiency, efficiency_of

router = Router()


@router.get("/me", response=Efficiency)
def get_efficiency(request: Request) -> Efficiency:
    return efficiency_of(request.user)
