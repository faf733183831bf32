from tests.support.world import SECRET, World


def populate(project, owner):
    tree = owner.post(f"curation/projects/{project.pk}/trees", {"prompt": "Open to all", "title": SECRET})["id"]
    path = f"curation/trees/{tree}"
    root = owner.get(path)["nodes"][0]["id"]
    owner.patch(f"{path}/nodes/{root}", {"tags": [SECRET], "chapter": SECRET})
    [comment] = owner.post(f"{path}/nodes/{root}/comments", {"text": SECRET})["nodes"][0]["comments"]
    owner.put(f"{path}/memory", {"memory": SECRET, "authors_note": SECRET})
    entry = owner.post(f"{path}/entries", {"content": {"text": SECRET, "name": SECRET, "always": True}})["id"]
    piece = owner.post(f"{path}/pieces", {"node": root, "title": "Public", "multiverse": True})["id"]
    owner.put(f"{path}/prompt", {"text": SECRET, "was": "Open to all"})
    pages = ["", "branches/<int:branch>/", "embed/", "badge.svg", "card.png"]
    return World(
        parameters={
            "tree_id": tree,
            "node_id": root,
            "comment_id": comment["id"],
            "piece_id": piece,
            "branch": 0,
            "entry_id": entry,
        },
        topics=[f"tree:{tree}"],
        public={f"curation/pieces/<uuid:piece_id>/{page}" for page in pages},
    )
