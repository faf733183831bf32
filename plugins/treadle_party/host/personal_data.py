from treadle.sdk.people import User
from treadle.sdk.personal import PersonalData, Rows, personal_data
from treadle_party.models import Seat


def _forget(user: User, former_name: str) -> None:
    Seat.objects.filter(user=user).update(name="Someone", user=None)


personal = personal_data.offer(PersonalData([Rows(Seat, "user", ["name"])], forget=_forget))
