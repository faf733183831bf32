from typing import Any

from django.db import migrations


def _record(model: Any) -> dict[str, str]:
    source = model.remote_name or (model.source if model.revision else "")
    return {"name": model.name, "source": source, "revision": model.revision, "fingerprint": ""}


def fill(apps: Any, schema_editor: Any) -> None:
    """Give old searches their kind, and their words a provenance and different decoys to start with."""
    for search in apps.get_model("treadle_coiner", "Search").objects.select_related("space", "writer").iterator():
        weights = [term["weight"] for term in search.terms]
        if weights not in ([], [1]):
            search.kind = "arithmetic" if min(weights) < 0 else "blend"
            search.save(update_fields=["kind"])
        models = {"picture" if search.picture else "space": _record(search.space), "writer": _record(search.writer)}
        how = {"kind": search.kind, "terms": search.terms, "controls": search.controls, "models": models}
        for word in search.words.all():
            turn = 3 * word.rank % max(len(word.decoys), 1)
            word.decoys = word.decoys[turn:] + word.decoys[:turn]
            word.provenance = {"treadle_version": "0.1.0", **how}
            word.save(update_fields=["decoys", "provenance"])


class Migration(migrations.Migration):
    dependencies = [("treadle_coiner", "0002_proposers_and_provenance")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
