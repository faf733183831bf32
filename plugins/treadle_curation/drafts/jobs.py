"""The job that streams the text of a draw's drafts."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from typing import cast

from treadle.sdk import language
from treadle.sdk.catalogue import fetch_model
from treadle.sdk.errors import Refused, Stopped
from treadle.sdk.jobs import Job, JobKind, Lane, Run
from treadle.sdk.projects import record_usage
from treadle_curation.access import tree_topic
from treadle_curation.drafts.seeds import foreseen_seed
from treadle_curation.labels.readers import priced_path_to, reader_of
from treadle_curation.models import Cursor, Draw, Node, Tree
from treadle_curation.science.reader import ALTERNATIVES, Priced, Reader, compact, draw_context
from treadle_curation.science.spans import Span
from treadle_curation.trees.changes import changing, finish_text
from treadle_curation.trees.paths import spans_of

FEWEST_TOKENS = 4
"""A draft has this many tokens before it may stop early, since a lone full stop is not worth a choice."""


def _stream_drafts(run: Run) -> None:
    draw = Draw.objects.select_related("tree__model", "model").filter(job=run.job).first()
    drafts = _unfinished(draw) if draw else []
    if not draw or not drafts:
        return
    fetch_model(draw.model, run.report)
    reader = reader_of(draw.model, run.job.user)
    before = spans_of(priced_path_to(draw.tree, cast(int, drafts[0].parent_id), run.report))
    first = min(draw.drafts.values_list("id", flat=True))
    request = replace(
        _request(draw, reader, before, draw.seed, [node.pk - first for node in drafts]),
        begun=[[token for span in node.spans for token in span.ids] for node in drafts],
    )
    grown: defaultdict[int, list[language.Token]] = defaultdict(list)
    try:
        with closing(reader.model.stream(request)) as reports:
            for report in reports:
                if not grown:  # From here on the drafts count as shown, whatever becomes of them.
                    with run.saving():
                        draw.drafts.filter(state=Node.State.WAITING).update(state=Node.State.GROWING)
                for growth in report:
                    grown[drafts[growth.draft].pk] += growth.tokens
                texts = {pk: "".join(token.text for token in tokens) for pk, tokens in grown.items()}
                tree_topic.publish(draw.tree_id, "growth", texts)
                if finishes := {drafts[each.draft].pk: each.finish for each in report if each.finish}:
                    done = {pk: _as_drawn(draw, grown[pk]) for pk in finishes}
                    if draw.note:
                        done = {pk: reader.price(before, each.spans) for pk, each in done.items()}
                    _store(run, draw, done, dict(finishes))
    except (Stopped, Exception):
        _store(run, draw, {pk: _as_drawn(draw, tokens) for pk, tokens in grown.items()}, {})
        raise
    _draw_ahead(draw, reader, before)


def _request(draw: Draw, reader: Reader, before: list[Span], seed: str, drafts: Iterable[int]) -> language.Draw:
    """What the model is asked, for the settings of `draw`. `drafts` are numbered from 0."""
    boundary = cast(language.Boundary, draw.boundary)
    return language.Draw(
        context=draw_context(reader, before, draw.note, draw.max_tokens),
        seeds=[f"{seed}:{number}".encode() for number in drafts],
        stop=language.Stop(
            draw.max_tokens, tuple(draw.stop_strings), boundary, min_tokens=FEWEST_TOKENS, doubt=draw.doubt
        ),
        sampler=language.Sampler(draw.temperature, draw.top_p),
        alternatives=ALTERNATIVES,
    )


def _draw_ahead(draw: Draw, reader: Reader, before: list[Span]) -> None:
    """While the writer reads these drafts, let the model draw after each of them with the same settings."""
    if not draw.model.is_local:
        return
    drafts = list(draw.drafts.select_related("draw").filter(is_rest=False).order_by("id"))
    with suppress(Refused):  # The drafts are stored, so the job has succeeded whatever happens here.
        requests = [
            _request(draw, reader, [*before, *node.spans], seed, range(len(drafts)))
            for node in drafts
            if (seed := foreseen_seed(draw.tree, node))
        ]
        reader.model.draw_ahead(*requests)


def _as_drawn(draw: Draw, tokens: list[language.Token]) -> Priced:
    while tokens and not tokens[-1].text:  # It was cut off inside a character.
        tokens = tokens[:-1]
    bits = [token.bits for token in tokens]
    span = Span("sampled", draw.model.name, [each.id for each in tokens], [each.text for each in tokens], bits, bits)
    return Priced([span], [compact(token.alternatives) for token in tokens])


def _store(run: Run, draw: Draw, grown: dict[int, Priced], finishes: dict[int, str]) -> None:
    if not grown or not Tree.objects.filter(pk=draw.tree_id).exists():
        return
    with run.saving(), changing(draw.tree) as change:
        for node in _unfinished(draw):
            if node.pk not in grown:
                continue
            draft = grown[node.pk]
            if len(draft.spans[0].ids) >= node.tokens:  # A resumed draft may not have caught up with itself yet.
                node.spans, node.alternatives = draft.spans, draft.alternatives
            node.priced = not draw.note or node.pk in finishes
            if node.pk in finishes:
                node.finish = finishes[node.pk]
                finish_text(node)
            change.save(node)
        if finishes:
            _record_if_over(draw, run.job)


def _abandon(job: Job) -> None:
    """End a cancelled or failed draw. Drafts that were shown keep their text and still count. The rest are deleted."""
    if draw := Draw.objects.select_related("tree", "model").filter(job=job).first():
        with changing(draw.tree) as change:
            drafts = _unfinished(draw)
            for node in drafts:
                if node.state == Node.State.WAITING:
                    Cursor.objects.filter(node=node).delete()
                    node.comments.all().delete()
                    change.removed.append(node.pk)
                    node.delete()
                else:
                    node.finish = "cancelled"
                    finish_text(node)
                    change.save(node)
            if drafts:
                _record_if_over(draw, job)


def _record_if_over(draw: Draw, job: Job) -> None:
    drafts = list(draw.drafts.values_list("state", "tokens", "is_rest"))
    if drafts and all(state == Node.State.DONE for state, _, _ in drafts):
        tokens, count = sum(tokens for _, tokens, _ in drafts), sum(not is_rest for _, _, is_rest in drafts)
        record_usage(
            job.user,
            "curation",
            "draw",
            project=job.project,
            tool="drafts",
            model=draw.model.name,
            tokens=tokens,
            amount=count,
        )


def _unfinished(draw: Draw) -> list[Node]:
    return list(draw.drafts.exclude(state=Node.State.DONE).select_related("author").order_by("id"))


draw_job = JobKind("curation.draw", _stream_drafts, Lane.INTERACTIVE, seconds=900, abandon=_abandon)
