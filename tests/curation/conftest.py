import json
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.people import run_jobs
from treadle.catalogue.handles import LanguageModel


class Loom:
    """One person's calls on one tree."""

    def __init__(self, person, tree_id):
        self.person, self.id, self.path = person, tree_id, f"curation/trees/{tree_id}"

    @classmethod
    def create(cls, person, project, prompt, **more):
        return cls(person, person.post(f"curation/projects/{project.pk}/trees", {"prompt": prompt, **more})["id"])

    @classmethod
    def upload(cls, person, project, files, status=200):
        """The first tree of an import, or the refusal. `files` maps names to bytes or to JSON's values."""
        sent = [
            SimpleUploadedFile(name, data if isinstance(data, bytes) else json.dumps(data).encode())
            for name, data in files.items()
        ]
        response = person.client.post(f"/api/v1/curation/projects/{project.pk}/imports", {"files": sent})
        assert response.status_code == status, response.content
        return cls(person, response.json()["trees"][0]["id"]) if status == 200 else response.json()["detail"]

    def export(self, to, node=None):
        return self.person.page(f"/api/v1/{self.path}/export?to={to}&node={node or self.root}")

    def find(self, text):
        return next(node["id"] for node in self.nodes.values() if node["text"] == text)

    def passage(self, node, start, end=None):
        return {"node": node, "start": start, "end": len(self.text(node)) if end is None else end}

    def replace(self, node, start, end, *pieces):
        """Put `pieces` in place of characters of the path."""
        kept = [self.passage(node, 0, start), *pieces, self.passage(node, end)]
        pieces = [each for each in kept if isinstance(each, str) or each["start"] < each["end"]]
        return self.post("edits", node=node, pieces=pieces)["node"]

    def post(self, action, status=200, **body):
        return self.person.post(f"{self.path}/{action}", body, status=status)

    @property
    def nodes(self):
        return {node["id"]: node for node in self.person.get(self.path)["nodes"]}

    @property
    def root(self):
        return next(node["id"] for node in self.nodes.values() if node["parent_id"] is None)

    def start_draw(self, node, **settings):
        drawn = self.post("draws", node=node, **{"max_tokens": 12, **settings})
        return [each["id"] for each in drawn["nodes"] if each["state"] == "waiting"]

    def draw(self, node, **settings):
        drafts = self.start_draw(node, **settings)
        run_jobs()
        return drafts

    def write(self, node, text, **more):
        return self.post("typed", node=node, text=text, **more)["node"]

    def remember(self, memory="", authors_note="", status=200, **more):
        body = {"memory": memory, "authors_note": authors_note, **more}
        return self.person.put(f"{self.path}/memory", body, status=status)

    def add_entry(self, text, *keywords, **more):
        return self.post("entries", content={"text": text, "keywords": keywords, **more})

    def label(self, node):
        return self.person.get(f"{self.path}/nodes/{node}/label")

    def line(self, node):
        nodes, line = self.nodes, []
        while node:
            line.insert(0, nodes[node])
            node = nodes[node]["parent_id"]
        return line

    def text(self, node):
        return "".join(each["text"] for each in self.line(node))

    def spans(self, node):
        return self.person.get(f"{self.path}/nodes/{node}")["spans"]

    def ids(self, node):
        return [token for each in self.line(node) for span in self.spans(each["id"]) for token in span["ids"]]


@pytest.fixture
def loom(owner, project, monkeypatch):
    """A tree on the tiny model, with the same dice in every run."""
    seeds = map(str, count())
    monkeypatch.setattr("treadle_curation.drafts.seeds.secrets", SimpleNamespace(token_hex=lambda size: next(seeds)))
    return Loom.create(owner, project, "It was a dark night")


@pytest.fixture
def asked(monkeypatch):
    """What the loom asks the model to draw ahead, and to draw."""
    asked, stream = SimpleNamespace(ahead=[], now=[]), LanguageModel.stream

    def noted(model, request):
        asked.now.append(replace(request, begun=[]))
        return stream(model, request)

    monkeypatch.setattr(LanguageModel, "draw_ahead", lambda model, *requests: asked.ahead.extend(requests))
    monkeypatch.setattr(LanguageModel, "stream", noted)
    return asked
