"""Storing a request for drafts. A job then streams their text."""

from typing import cast

from django.shortcuts import get_object_or_404

from treadle.sdk.jobs import enqueue
from treadle.sdk.people import User
from treadle_curation.access import policy_of, require_own, tree_topic
from treadle_curation.drafts.jobs import draw_job
from treadle_curation.drafts.plans import extra_sampling, plan_draw
from treadle_curation.drafts.schemas import ContextOut, SectionOut
from treadle_curation.drafts.seeds import next_seed
from treadle_curation.labels.branch_points import branch_point_at
from treadle_curation.labels.path_labels import shown_at
from treadle_curation.labels.readers import reader_of
from treadle_curation.models import Draw, Node, Tree
from treadle_curation.nodes.splits import branch_at
from treadle_curation.science.formats.records import Settings
from treadle_curation.science.spans import text_of
from treadle_curation.trees.changes import Change, changing
from treadle_curation.world.contents import world_of


def start_draw(tree: Tree, user: User, node_id: int, at: int | None, drafts: int, draw: Draw) -> tuple[Node, Change]:
    """Store `draw`, which holds the model and settings, with its empty drafts. Returns their parent."""
    with changing(tree) as change:
        if draw.note or draw.banned:
            require_own(tree, "be steered with a note or a ban")
        if extra_sampling(draw):
            require_own(tree, "use top-k, min-p or a repetition penalty")
        if tree.keeper:
            policy_of(tree).allow_draw(tree, draw, drafts)
        parent = branch_at(change, node_id, at)
        change.freeze()
        draw.seed = next_seed(tree, parent)
        draw.job = enqueue(draw_job, {}, user=user, project=tree.project, topic=tree_topic.name(tree.pk))
        draw.save()
        for _ in range(drafts):
            change.save(
                Node(
                    tree=tree,
                    parent=parent,
                    author=user,
                    draw=draw,
                    settings=_settings(draw),
                    kind=Node.Kind.SAMPLED,
                    state=Node.State.WAITING,
                    place=parent.end,
                )
            )
    return parent, change


def options_after_draw(tree: Tree, node_id: int, at: int | None, drafts: int) -> int:
    """How many drafts will have been shown at a place once `drafts` more are drawn there."""
    node = get_object_or_404(tree.nodes.only("tree", "end"), pk=node_id)
    if at is None:
        place, shown = node.end, shown_at(tree, [node.end])
    else:
        point = branch_point_at(tree, node_id, at)
        place, shown = point.node.end, point.tally.shown
    return len(shown.samples[place]) + tree.nodes.filter(place=place, state=Node.State.WAITING).count() + drafts


def next_context(draw: Draw, user: User, node_id: int, at: int | None) -> ContextOut:
    """What the model would see, for a draw that is not stored."""
    reader, point = reader_of(draw.model, user), branch_point_at(draw.tree, node_id, at)
    plan = plan_draw(draw, reader, point.node, point.spans, world_of(draw.tree).after(text_of(point.spans)))
    return ContextOut(
        sections=[
            SectionOut(source=each.source, name=each.name, text=each.text, tokens=len(each.ids))
            for each in plan.context.sections
        ],
        window=reader.model.facts().window,
        unread=plan.context.unread,
        left_out=[entry.title for entry in plan.context.left_out],
        healed=plan.prefix,
    )


def _settings(draw: Draw) -> Settings:
    settings = Settings(
        model=draw.model.name,
        revision=draw.model.revision,
        temperature=draw.temperature,
        top_p=draw.top_p,
        max_tokens=draw.max_tokens,
        stop_at=draw.boundary,
        stop=draw.stop_strings,
        doubt=draw.doubt,
        note=draw.note,
    )
    return cast(Settings, {**settings, **extra_sampling(draw), **({"banned": draw.banned} if draw.banned else {})})
