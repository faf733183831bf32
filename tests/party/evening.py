"""A room, its host and its phones, played through the pages and the API."""

import re
from datetime import timedelta

from django.utils import timezone

from tests.support.people import Person
from treadle.jobs.models import Job, Lane
from treadle.jobs.queue import claim
from treadle.jobs.runner import perform
from treadle_party.models import Room


def run_model():
    """Deal the hands that are due, and read their warmth. The clock and the bots run only when a test says so."""
    Job.objects.filter(kind="party.bots").update(due_at=timezone.now() + timedelta(hours=1))
    while job := claim(Lane.INTERACTIVE):
        perform(job)
        Job.objects.filter(kind="party.bots").update(due_at=timezone.now() + timedelta(hours=1))


class Phone(Person):
    def join(self, code, name, status=302, **fields):
        self.client.get("/party/")
        response = self.client.post("/party/", {"code": code, "name": name, **fields})
        assert response.status_code == status, response.text
        if status == 302:
            [self.seat] = re.findall(r'data-seat="(.+?)"', self.page("/party/play/"))
        return response.text

    @property
    def screen(self):
        return self.get(f"party/seats/{self.seat}")

    @property
    def hand(self):
        return self.screen["hand"]

    def move(self, name, status=200, **body):
        hand = self.hand
        body = {"entry": hand["entry"], "move": hand["move"], **body}
        answer = self.post(f"party/seats/{self.seat}/{name}", body, status=status)
        run_model()
        return answer

    def finish(self):
        while self.hand["state"] != "done":
            self.move("take", card=0)

    def vote(self, choice, status=200):
        body = {"position": self.screen["scene"]["position"], "choice": choice}
        return self.post(f"party/seats/{self.seat}/vote", body, status=status)


class Evening:
    def __init__(self, host, project, names, **settings):
        self.host = host
        made = host.post(f"party/projects/{project.pk}/rooms", {})
        self.id, self.code, self.url, self.path = made["id"], made["code"], made["url"], f"party/rooms/{made['id']}"
        host.put(f"{self.path}/settings", {"bots": False} | settings)
        self.phones = [self.admit(name) for name in names]

    def admit(self, name):
        (phone := Phone()).join(self.code, name)
        return phone

    @property
    def stage(self):
        return self.host.get(self.path)

    @property
    def scene(self):
        return self.stage["scene"]

    @property
    def points(self):
        return {player["name"]: player["points"] for player in self.stage["players"]}

    def start(self):
        self.host.post(f"{self.path}/start")
        self.run_out()

    def tick(self, seconds=0):
        """Run the clock and the bots once, as if `seconds` of the scene had passed with the server up."""
        room, passed = Room.objects.get(pk=self.id), timedelta(seconds=seconds)
        room.seats.update(joined_at=timezone.now() - timedelta(hours=1))
        run_model()
        for job in Job.objects.filter(kind="party.bots", state="queued"):
            Job.objects.filter(pk=job.pk).update(due_at=timezone.now())
            perform(claim(Lane.INTERACTIVE))
            run_model()
        times = {"began_at": room.began_at - passed, "ends_at": room.ends_at - passed, "ticked_at": timezone.now()}
        Room.objects.filter(pk=self.id).update(**times)
        self.run_clock()

    def run_clock(self):
        """Exactly one tick, however slow the machine is."""
        for job in Job.objects.filter(kind="party.clock", state="queued"):
            Job.objects.filter(pk=job.pk).update(due_at=timezone.now())
            perform(claim(Lane.CLOCK))

    def run_out(self):
        """Let the present scene's time pass."""
        self.tick(1000)

    def reach(self, kind, question=None):
        for _ in range(200):
            if (scene := self.scene)["kind"] == kind and question in (None, scene["question"]):
                return scene
            self.run_out()
        raise AssertionError(f"The party never came to {kind}.")
