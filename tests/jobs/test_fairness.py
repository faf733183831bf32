import pytest

from treadle.jobs.fairness import Limits, Owner, fair_order, next_up
from treadle.jobs.queue import LIMITS

pytestmark = pytest.mark.database

ANN, BEN, CY = (Owner("member", name) for name in ("ann", "ben", "cy"))
SMALL = Limits(running=8, per_person=1, all_guests=2, per_group=2, all_groups=3)


def test_people_take_turns():
    assert fair_order([ANN, ANN, ANN, BEN, CY, BEN], running=[CY]) == [0, 3, 1, 4, 5, 2]
    assert next_up([ANN, BEN], [ANN], SMALL) == 1
    assert next_up([ANN], [ANN], SMALL) is None


def test_guests_come_last_and_share_one_limit():
    first, second, third = (Owner("guest", number) for number in range(3))
    assert fair_order([first, ANN, ANN], []) == [1, 2, 0]
    assert next_up([third], [first], SMALL) == 0
    assert next_up([third], [first, second], SMALL) is None


def test_work_of_no_person_takes_turns_too():
    first, second, third = (Owner("group", number) for number in range(3))
    assert next_up([first, second], [first], SMALL) == 1
    assert next_up([first], [first, first], SMALL) is None
    assert next_up([third, ANN], [first, first, second], SMALL) == 1


def test_guests_and_groups_together_leave_room_for_a_members_draws():
    limits = LIMITS["interactive"]
    assert limits.running - limits.all_guests - limits.all_groups >= limits.per_person


def test_a_member_who_cannot_start_holds_nobody_up():
    assert next_up([Owner("guest", 1), ANN], [ANN], SMALL) == 0
