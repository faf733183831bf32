"""A competition driven through its API."""

from datetime import timedelta

from django.utils import timezone

from tests.support.people import Person, run_jobs

SHORT = {"prompt": "It was a dark night", "length": 30, "hard_cap": 40, "budget": 200}
DISTINCT = 20
"""Tokens enough that no two drafts read alike. Half of the tiny model's are stray bytes, which all look the same."""


def later(minutes):
    return (timezone.now() + timedelta(minutes=minutes)).isoformat()


class Contest:
    def __init__(self, organiser, project, **terms):
        self.organiser = organiser
        made = organiser.post(f"competitions/projects/{project.pk}/competitions", {"title": "Cup", **SHORT, **terms})
        self.id, self.path, self.url = made["id"], f"competitions/{made['id']}", made["url"]
        self.use(made["rounds"][0])

    def use(self, round_):
        self.round_id, self.round = round_["id"], f"competitions/rounds/{round_['id']}"

    def link(self, role="player"):
        return self.organiser.post(f"{self.path}/links", {"role": role})["url"]

    def admit(self, name, role="player", link=None, status=200):
        person = Person(name, kind="player")
        secret = (link or self.link(role)).split("/")[-2]
        person.seat = person.post(f"competitions/links/{secret}", {"team": name.title()}, status=status)
        return person

    def teammate(self, of, name, **options):
        return self.admit(name, link=of.post(f"{self.path}/team-links")["url"], **options)

    def end(self, phase, status=200, jobs=True):
        answer = self.organiser.post(f"{self.round}/advance", {"phase": phase}, status=status)
        if jobs:
            run_jobs()
        return answer

    def state(self, person=None):
        return (person or self.organiser).get(f"{self.round}/overview")

    def desk(self, person):
        return Desk(person, self.state(person)["entry"])

    def board(self, person=None, query=""):
        return (person or self.organiser).get(f"{self.round}/standings{query}")

    def rows(self, person=None, query=""):
        return {row["team"]: row for row in self.board(person, query)["rows"]}

    def team(self, name):
        teams = self.organiser.get(f"{self.path}/overview")["teams"]
        return f"{self.path}/teams/{next(team['id'] for team in teams if team['name'] == name)}"

    def judge(self, person, vote):
        """Cast every ballot. `vote` is given the texts. Returns the texts of each."""
        seen = []
        while (ballot := person.post(f"{self.round}/ballots"))["id"]:
            seen.append(texts := [entry["text"] for entry in ballot["entries"]])
            person.post(f"{self.round}/ballots/{ballot['id']}", vote(*texts))
        return seen


class Desk:
    def __init__(self, person, entry_id):
        self.person, self.id, self.path = person, entry_id, f"competitions/entries/{entry_id}"

    @property
    def state(self):
        return self.person.get(self.path)

    @property
    def text(self):
        return "".join(step["text"] for step in self.state["steps"])

    def move(self, what, status=200, **body):
        return self.person.post(f"{self.path}/{what}", {"move": self.state["move"], **body}, status=status)

    def draw(self, **declared):
        self.move("draw", **{"length": 5, **declared})
        run_jobs()
        return ["".join(draft["parts"]) for draft in self.state["draw"]["drafts"]]

    def accept(self, *drafts, **options):
        return self.move("decide", action="accept", drafts=drafts, **options)

    def write(self, text, **options):
        return self.move("write", text=text, **options)


class HandDesk(Desk):
    """The simple desk. Each move runs its jobs, and returns the hand that follows."""

    @property
    def hand(self):
        return self.person.get(f"{self.path}/hand")

    def play(self, what, status=200, **body):
        answer = self.move(f"hand/{what}", status, **body)
        run_jobs()
        return self.hand if status == 200 else answer["detail"]

    def play_out(self, card=None):
        run_jobs()
        while self.hand["state"] != "done":
            self.play("take", card=card)
        return self.hand
