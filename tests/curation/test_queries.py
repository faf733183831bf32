"""The main reads make as many queries for much data as for little."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.curation.conftest import Loom


def queries(person, paths):
    counts = []
    for path in paths:
        person.page(path)  # Whatever is cached is, by the second time.
        with CaptureQueriesContext(connection) as made:
            person.page(path)
        counts.append(len(made))
    return counts


def test_reading_trees_paths_and_pieces(loom, owner, editor, project):
    def grow(node):
        node = loom.write(loom.draw(node, max_tokens=3)[0], " on")
        node = Loom(editor, loom.id).replace(node, 20, 21, "x")
        Loom.create(editor, project, "Another")
        piece = loom.post("pieces", node=node, multiverse=True)["url"]
        tree = f"/api/v1/{loom.path}"
        paths = [f"/curation/{project.pk}/", f"/api/v1/curation/projects/{project.pk}/trees", piece]
        paths += [tree, f"{tree}/pieces", f"{tree}/nodes/{node}/label", f"{tree}/nodes/{node}/surprisals"]
        paths += [f"{tree}/export?to={to}&node={node}" for to in ("treadle", "loom", "markdown", "html")]
        return node, queries(owner, paths)

    node, little = grow(loom.root)
    assert grow(grow(node)[0])[1] == little
    assert max(little) <= 14
