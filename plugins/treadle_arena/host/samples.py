"""A sample tournament between two temperatures of the default model, which needs no other model."""

from treadle.sdk.demos import Sample, Studio, publish, samples
from treadle.sdk.errors import Refused
from treadle_arena.agents.roster import default_agent
from treadle_arena.host.public_pages import TOURNAMENT
from treadle_arena.models import Tournament
from treadle_arena.science.plans import Plan
from treadle_arena.tournaments import lifecycle

MOODS = {"": None, "Feverish": 1.5}
PLAN = Plan(epsilon=0.25, reply_tokens=24, max_trials=48)


def _make(studio: Studio) -> str:
    project, user = studio.project, studio.user
    agents = [default_agent(project, user, mood, temperature) for mood, temperature in MOODS.items()]
    title = "One model at two temperatures"
    started = lifecycle.start(project, user, title, lifecycle.matches_among(agents, PLAN), PLAN)
    studio.wait_for(lambda: not Tournament.objects.filter(pk=started.pk, state=Tournament.State.RUNNING).exists())
    started.refresh_from_db()
    if started.state != Tournament.State.FINISHED:
        raise Refused(f"The sample tournament stopped. {started.message}")
    return publish(project, user, TOURNAMENT, started.pk, offered=True).get_absolute_url()


sample = samples.offer(Sample("a tournament", _make))
