"""The studies' live topic."""

from uuid import UUID

from treadle.sdk.live import Topic
from treadle_studies.access import study_for

study_topic = Topic("study", lambda user, key: study_for(user, UUID(key)), events={"changed": None})
