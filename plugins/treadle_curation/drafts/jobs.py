"""The job that streams the text of a draw's drafts."""

from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import asdict, replace
from typing import cast

from pydantic import TypeAdapter

from treadle.sdk import language
from treadle.sdk.catalogue import fetch_model
from treadle.sdk.errors import Refused, Stopped
from treadle.sdk.jobs import Job, JobKind, Lane, Run
from treadle.sdk.projects import record_usage
from treadle_curation.access import tree_topic
from treadle_curation.drafts.plans import Plan, plan_draw
from treadle_curation.drafts.seeds import foreseen_seed
from treadle_curation.labels.readers import priced_path_to, reader_of
from treadle_curation.models import Cursor, Draw, Node, Tree
from treadle_curation.science.reader import Priced, Reader
from treadle_curation.science.spans import Span, text_of
from treadle_curation.science.world import World
from treadle_curation.trees.changes import changing, finish_text
from treadle_curation.trees.paths import spans_of
from treadle_curation.world.contents import world_of

WORLD = TypeAdapter(World)


def _stream_drafts(run: Run) -> None:
    draw = Draw.objects.select_related("tree__model", "model").filter(job=run.job).first()
    drafts = _unfinished(draw) if draw else []
    if not draw or not drafts:
        return
    fetch_model(draw.model, run.report)
    reader = reader_of(draw.model, run.job.user)
    path = priced_path_to(draw.tree, cast(int, drafts[0].parent_id), run.report)
    before, world = spans_of(path), world_of(draw.tree)
    plan = _plan(draw, reader, path[-1], before, world)
    first = min(draw.drafts.values_list("id", flat=True))
    request = replace(
        plan.request(draw.seed, [node.pk - first for node in drafts]),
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
                tree_topic.publish(draw.tree_id, "growth", {pk: plan.text(tokens) for pk, tokens in grown.items()})
                if finishes := {drafts[each.draft].pk: each.finish for each in report if each.finish}:
                    done = {pk: plan.as_drawn(grown[pk]) for pk in finishes}
                    if plan.context.steered:
                        done = {pk: reader.price(before, each.spans) for pk, each in done.items()}
                    _store(run, plan, done, dict(finishes))
    except (Stopped, Exception):
        _store(run, plan, {pk: plan.as_drawn(tokens) for pk, tokens in grown.items()}, {})
        raise
    _draw_ahead(draw, reader, before, world)


def _plan(draw: Draw, reader: Reader, parent: Node, before: list[Span], world: World) -> Plan:
    """A draw keeps what it used of the world, so that it resumes in the same context."""
    if draw.world is not None:
        return plan_draw(draw, reader, parent, before, WORLD.validate_python(draw.world))
    world = world.after(text_of(before))
    plan = plan_draw(draw, reader, parent, before, world)
    left_out = set(map(id, plan.context.left_out))
    used = replace(world, entries=[entry for entry in world.entries if id(entry) not in left_out])
    Draw.objects.filter(pk=draw.pk).update(world=asdict(used))
    return plan


def _draw_ahead(draw: Draw, reader: Reader, before: list[Span], world: World) -> None:
    """While the writer reads these drafts, let the model draw after each of them with the same settings."""
    if not draw.model.is_local:
        return
    drafts = list(draw.drafts.select_related("draw").filter(is_rest=False).order_by("id"))
    requests = []
    with suppress(Refused):  # The drafts are stored, so the job has succeeded whatever happens here.
        for node in drafts:
            if seed := foreseen_seed(draw.tree, node):
                spans = [*before, *node.spans]
                plan = plan_draw(draw, reader, node, spans, world.after(text_of(spans)))
                requests.append(plan.request(seed, range(len(drafts))))
        reader.model.draw_ahead(*requests)


def _store(run: Run, plan: Plan, grown: dict[int, Priced], finishes: dict[int, str]) -> None:
    draw = plan.draw
    if not grown or not Tree.objects.filter(pk=draw.tree_id).exists():
        return
    with run.saving(), changing(draw.tree) as change:
        for node in _unfinished(draw):
            if node.pk not in grown:
                continue
            draft = grown[node.pk]
            if len(draft.spans[0].ids) >= node.tokens:  # A resumed draft may not have caught up with itself yet.
                node.spans, node.alternatives = draft.spans, draft.alternatives
            node.priced = not plan.context.steered or node.pk in finishes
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
                # A service answers each draft separately, so one that failed there was never shown.
                if node.state == Node.State.WAITING or not (node.text or draw.model.is_local):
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
