"""The arena's live topics."""

from uuid import UUID

from treadle.sdk.live import Topic
from treadle_arena.access import game_for, tournament_for

tournament_topic = Topic(
    "tournament", lambda user, key: tournament_for(user, UUID(key)), events={"change": None, "probed": None}
)
typing_topic = Topic("typing", tournament_topic.authorise, events={"typing": dict[int, str]})
"""Carries the text being written, five times a second.

It is apart from `tournament_topic`, where each event makes pages reload the results.
"""
game_topic = Topic("game", lambda user, key: game_for(user, UUID(key)), presence=True, events={"change": None})
