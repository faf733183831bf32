"""The quotes' vectors. They are stored as they are made, so that no quote is embedded twice."""

from django.db.models import Max

from treadle.sdk import compute
from treadle.sdk.jobs import Run
from treadle_quotes.classifiers.locks import locked
from treadle_quotes.models import Classifier, Shard
from treadle_quotes.science.records import Method
from treadle_quotes.versions.methods import TASKS

SHARD = {"auto": 1000, "essay": 200}
SHARDS_PER_SLICE = 20


def embed_slice(run: Run, classifier: Classifier, method: Method) -> bool:
    """Embed some of the new quotes, and say whether none is left."""
    last, total = _last(classifier, method), classifier.quotes.count()
    for _ in range(SHARDS_PER_SLICE):
        new = classifier.quotes.filter(pk__gt=last).order_by("pk")
        if not (texts := dict(new.values_list("pk", "text")[: SHARD[method.name]])):
            return True
        done = max(0, total - new.count())
        run.report(done / total, f"Reading the quotes: {done:,} of {total:,}")
        vectors = compute.run(f"{TASKS}:embed", method, list(texts.values()))
        with run.saving(), locked(classifier.pk) as now:
            if _last(now, method) > last:
                return False  # A cancelled job got there first.
            last = max(texts)
            Shard.objects.create(classifier=now, space=method.space, ids=list(texts), last=last, vectors=vectors)
    return False


def embedded(classifier: Classifier, method: Method) -> tuple[list[tuple[int, str, str]], bytes]:
    """The id, text and label of each quote that has a vector, and those vectors."""
    vectors: dict[int, memoryview] = {}
    for ids, packed in classifier.shards.filter(space=method.space).values_list("ids", "vectors"):
        view, size = memoryview(packed), len(packed) // len(ids)
        vectors.update((quote, view[row * size : (row + 1) * size]) for row, quote in enumerate(ids))
    quotes = [row for row in classifier.quotes.order_by("pk").values_list("pk", "text", "label") if row[0] in vectors]
    return quotes, b"".join(vectors[quote] for quote, _, _ in quotes)


def _last(classifier: Classifier, method: Method) -> int:
    return int(classifier.shards.filter(space=method.space).aggregate(last=Max("last", default=0))["last"])
