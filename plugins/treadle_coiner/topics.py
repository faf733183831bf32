"""The coiner's live topics."""

from uuid import UUID

from treadle.sdk.live import Topic
from treadle.sdk.projects import item_for
from treadle_coiner.access import coiner_for
from treadle_coiner.models import Evolution, Search
from treadle_coiner.schemas import LeadingWord
from treadle_coiner.science.naming_game import Round

coiner_topic = Topic("coiner", lambda user, key: coiner_for(user, UUID(key)), events={"lexicon": None, "gaps": None})
search_topic = Topic(
    "coining",
    lambda user, key: item_for(user, Search, UUID(key)),
    events={"leaders": list[LeadingWord], "cards": None, "deleted": None},
)
evolution_topic = Topic(
    "evolution", lambda user, key: item_for(user, Evolution, UUID(key)), events={"rounds": list[Round], "deleted": None}
)
