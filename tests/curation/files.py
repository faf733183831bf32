"""Small trees in the shapes that Loom and Loomsidian save."""


def node(name, text, *children, source=None, **more):
    meta = {"meta": {"source": source}} if source else {}
    return {"id": name, "text": text, "children": list(children), **meta, **more}


def drawn(name, text, index, *children, source="AI"):
    return node(name, text, *children, source=source, generation={"id": "cmpl-1", "index": index})


FIRST = {
    "root": node("r", "The tide", node("a", " rose", node("c", " fast.")), node("b", " fell", bookmark=True)),
    "selected_node_id": "c",
    "chapters": {"1": {"root_id": "a", "title": "Flood"}, "2": {"root_id": "gone", "title": "Ebb"}},
    "tags": None,
}

SECOND = {
    "root": node(
        "r",
        "The tide",
        *(
            node(name, text, meta={"generation": {"text": original, "index": 0, "model": "davinci"}})
            for name, text, original in [("a", " rose up high", " came up high"), ("b", " fell", " fell")]
        ),
    )
}

THIRD = {
    "root": node(
        "r",
        "",
        node(
            "p",
            "The tide",
            drawn("a", " rose", 0, node("t", " at last", source="prompt"), drawn("e", ".", 9)),
            drawn("b", " rose", 1),
            drawn("c", " fell back to sea", 2, source="mixed"),
            drawn("d", " turned", 3) | {"tags": ["archived", "dull"]},
            source="prompt",
        ),
        mutable=False,
    ),
    "model_responses": {},
    "selected_node_id": "t",
}

RESPONSES = {
    "cmpl-1": {
        "model": "davinci",
        "completions": [{"text": text} for text in (" rose", " rose", " ran back to sea", " turned")],
    }
}

MASKED = {
    "root": node(
        "mask",
        "The tide rose",
        node("c", " fast", source="AI"),
        masked_head=node("r", "The tide", node("a", " rose", source="AI"), node("b", " fell", source="AI")),
        tail_id="a",
    ),
    "selected_node_id": "c",
}

NOTE = {
    "current": "b",
    "nodes": {
        "b": {"text": " fell", "parentId": "r", "bookmarked": True, "unread": False},
        "r": {"text": "The tide", "parentId": None},
        "a": {"text": " rose", "parentId": "r"},
    },
}

PLUGIN = {"settings": {"apiKey": "sk-never-stored"}, "state": {"Tides.md": NOTE, "Other.md": NOTE}}
