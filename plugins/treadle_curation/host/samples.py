"""A sample piece, woven by a bot that always takes the likeliest of four sentences."""

from statistics import fmean

from treadle.sdk.catalogue import find_model
from treadle.sdk.demos import Sample, Studio, samples
from treadle_curation.drafts.draws import start_draw
from treadle_curation.host.demo import OPENING
from treadle_curation.models import Draw, Node
from treadle_curation.pieces import publication
from treadle_curation.pieces.schemas import NewPiece
from treadle_curation.trees import cursors
from treadle_curation.trees.lifecycle import create_tree

SENTENCES = 4
DRAFTS = 4


def _surprisal(draft: Node) -> float:
    return fmean([bits for span in draft.spans for bits in span.bits] or [float("inf")])


def _make(studio: Studio) -> str:
    model = find_model()
    tree = create_tree(studio.project, studio.user, model, OPENING, "The second lighthouse")
    node = tree.nodes.get()
    for _ in range(SENTENCES):
        draw = Draw(tree=tree, model=model, temperature=0.8, top_p=1, max_tokens=48, boundary="sentence")
        start_draw(tree, studio.user, node.pk, None, DRAFTS, draw)
        studio.wait()
        node = min(draw.drafts.all(), key=_surprisal)
    cursors.move(tree, studio.user, node.pk, following=False)
    wanted = NewPiece(
        node=node.pk,
        title="",
        byline="a bot",
        passed_over=True,
        multiverse=False,
        earlier_versions=False,
        revision=None,
    )
    piece = publication.publish(publication.prepare(tree, studio.user, wanted))
    return publication.offer(piece, studio.user, offered=True).get_absolute_url()


sample = samples.offer(Sample("a woven piece", _make))
