import random
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection

from treadle.analytics import blocks
from treadle.analytics.dates import dates
from treadle.analytics.models import Block, Usage

pytestmark = pytest.mark.database

FIRST, LAST = date(2021, 3, 20), date(2021, 4, 10)


@pytest.fixture
def stored(install, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_EVENTS", 70)
    dice, start = random.Random(0), datetime(2021, 3, 15, tzinfo=UTC)
    return Usage.objects.bulk_create(
        Usage(
            at=start + timedelta(minutes=dice.randrange(32 * 24 * 60)),
            user_id=dice.choice([None, *range(1, 9)]),
            kind=dice.choice("abc"),
            who=dice.choice(["member", "member", "sample"]),
            tokens=dice.randrange(100),
        )
        for _ in range(1000)
    )


@pytest.mark.parametrize("zone", ["Australia/Lord_Howe", "America/Santiago", "Pacific/Chatham", "Europe/London"])
def test_counts_agree_with_counting_one_by_one_while_the_clocks_change(zone, stored):
    counts, tokens, people = Counter(), Counter(), defaultdict(set)
    for event in stored:
        day = event.at.astimezone(ZoneInfo(zone)).date()
        if FIRST <= day <= LAST and event.who != "sample":
            counts[key := (str(day), event.kind)] += 1
            tokens[key] += event.tokens
            people[key] |= {event.user_id} - {None}
    while blocks.pack(Usage):
        pass
    events = blocks.load(Usage, dates(FIRST, LAST, zone, "day"))
    groups = events.by("period", "kind")
    assert (groups.count(), groups.sum(events.tokens)) == (counts, tokens)
    assert groups.people() == {key: len(each) for key, each in people.items()}


def test_workers_that_pack_at_once_count_nothing_twice_and_readers_miss_nothing(stored):
    def pack_and_read(_):
        sizes = set()
        with closing(connection):
            while Usage.objects.filter(packed=False).count() >= 70:
                blocks.pack(Usage)
                sizes.add(len(blocks.load(Usage, dates(date(2021, 1, 1), date(2021, 12, 31), "UTC", None))))
        return sizes

    with ThreadPoolExecutor(3) as pool:
        assert set().union(*pool.map(pack_and_read, range(3))) == {sum(each.who != "sample" for each in stored)}
    assert Block.objects.count() == 14
