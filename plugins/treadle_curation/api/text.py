"""Adding to the text: drawing, typing, editing and zooming."""

from typing import Any
from uuid import UUID

from ninja import Router

from treadle.sdk.errors import Refused, while_awaited
from treadle.sdk.jobs import describe, once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role
from treadle_curation import editing, looking, picking, schemas, writing
from treadle_curation.access import tree_for
from treadle_curation.changes import Change
from treadle_curation.drawing import start_draw
from treadle_curation.models import Draw, Node, Tree
from treadle_curation.paths import path_to
from treadle_curation.readers import model_for, priced_path_to, reader_of
from treadle_curation.science.reading import Reader

router = Router()


def _reader(request: Request, tree: Tree, body: schemas.Reading) -> Reader:
    return reader_of(model_for(tree, body.model), request.user)


def _written(node: Node, change: Change) -> dict[str, Any]:
    return change.describe() | {"node": node.pk}


def _edit(request: Request, tree: Tree, body: schemas.NewVersion) -> editing.Edit:
    if not tree.frozen:
        raise Refused("Until the first draw there is only the prompt, which can be rewritten for free.", 409)
    return editing.prepare(tree, _reader(request, tree, body), body.node, body.pieces)


def _look(request: Request, tree_id: UUID, body: schemas.Position) -> looking.Outlook:
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return looking.look(tree, _reader(request, tree, body), body.node, body.at)


@router.put("/trees/{uuid:tree_id}/prompt", response=schemas.Changed)
def rewrite_prompt(request: Request, tree_id: UUID, body: schemas.PromptChange) -> Any:
    """Possible until the first draw."""
    return writing.rewrite_prompt(
        tree_for(request.user, tree_id, Role.EDITOR), request.user, body.text, body.was
    ).describe()


@router.post("/trees/{uuid:tree_id}/draws", response=schemas.Drawn)
def draw(request: Request, tree_id: UUID, body: schemas.NewDraw) -> Any:
    """Start drawing drafts. Their text streams on the tree's topic as `growth` events."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    if body.at is not None:
        priced_path_to(tree, body.node)

    def act() -> dict[str, Any]:
        settings = Draw(
            model=model_for(tree, body.model),
            doubt=body.doubt,
            note=body.note.strip(),
            temperature=body.temperature,
            top_p=body.top_p,
            max_tokens=body.max_tokens,
            boundary=body.stop_at,
            stop_strings=body.stop,
        )
        parent, change = start_draw(tree, request.user, body.node, body.at, body.drafts, settings)
        assert settings.job
        return change.describe() | {"node": parent.pk, "job": describe(settings.job)}

    return once(request, act)


@router.post("/trees/{uuid:tree_id}/price", response=schemas.Price)
@while_awaited()
def price(request: Request, tree_id: UUID, body: schemas.Typed) -> schemas.Price:
    """What typing this would add to the label. Nothing is stored."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    if not tree.frozen:
        return schemas.Price(intervention_bits=0, selection_bits=0, total_bits=0, tokens=[])
    quote = writing.quote(tree, _reader(request, tree, body), body.node, body.at, body.text)
    return schemas.Price(
        intervention_bits=quote.span.unpaid,
        selection_bits=quote.choice.selection_bits,
        total_bits=quote.span.unpaid + quote.choice.selection_bits,
        tokens=list(zip(quote.span.texts, quote.span.bits, strict=True)),
    )


@router.post("/trees/{uuid:tree_id}/typed", response=schemas.Written)
@while_awaited()
def write(request: Request, tree_id: UUID, body: schemas.Typed) -> Any:
    """Add typed text. Before the first draw it goes to the end of the prompt, at no cost."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    quote = writing.quote(tree, _reader(request, tree, body), body.node, body.at, body.text) if tree.frozen else None

    def act() -> dict[str, Any]:
        if quote is None:
            root = path_to(tree, body.node)[0]
            return writing.rewrite_prompt(tree, request.user, body.text).describe() | {"node": root.pk}
        return _written(*writing.write(tree, request.user, body.node, body.at, quote, "typing"))

    return once(request, act)


@router.post("/trees/{uuid:tree_id}/edits/price", response=schemas.Price)
@while_awaited()
def price_edit(request: Request, tree_id: UUID, body: schemas.NewVersion) -> schemas.Price:
    """How the new version's label would differ from the old one's. Nothing is stored."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    old, new = _edit(request, tree, body).labels(tree)
    return schemas.Price(
        intervention_bits=new.intervention_bits - old.intervention_bits,
        selection_bits=new.selection_bits - old.selection_bits,
        total_bits=new.total_bits - old.total_bits,
        tokens=[],
    )


@router.post("/trees/{uuid:tree_id}/edits", response=schemas.Written)
@while_awaited()
def edit(request: Request, tree_id: UUID, body: schemas.NewVersion) -> Any:
    """Make a new version of the path to `node`, from typed text and passages of any path in the tree."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    prepared = _edit(request, tree, body)
    return once(request, lambda: _written(*editing.store(tree, request.user, prepared)))


@router.post("/trees/{uuid:tree_id}/suggestions", response=schemas.Suggestions)
@while_awaited()
def suggest(request: Request, tree_id: UUID, body: schemas.Completing) -> Any:
    """Autocomplete: the likeliest next tokens, each with its price."""
    outlook = _look(request, tree_id, body)
    return {"suggestions": outlook.suggest(body.text, body.most, body.words), "passing_bits": outlook.passing_bits()}


@router.post("/trees/{uuid:tree_id}/peeks", response=schemas.Branches)
@while_awaited()
def peek(request: Request, tree_id: UUID, body: schemas.Peeking) -> Any:
    """The wavefunction, a level at a time: the likeliest tokens after each branch of token ids."""
    outlook = _look(request, tree_id, body)
    tokens = [[(each.id, each.text, each.bits) for each in found] for found in outlook.peek(body.branches, body.top)]
    return {"tokens": tokens, "passing_bits": outlook.passing_bits()}


@router.post("/trees/{uuid:tree_id}/zooms", response=schemas.Written)
@while_awaited()
def zoom(request: Request, tree_id: UUID, body: schemas.Zoom) -> Any:
    """Take a block of token ids. Given several, the server draws one, at the price of their summed probability."""
    outlook = _look(request, tree_id, body)
    quote = outlook.zoom(body.blocks)
    return once(
        request, lambda: _written(*writing.write(outlook.tree, request.user, body.node, body.at, quote, "zoom"))
    )


@router.post("/trees/{uuid:tree_id}/picks", response=schemas.Written)
def pick(request: Request, tree_id: UUID, body: schemas.Acceptable) -> Any:
    """Have the server pick among acceptable drafts. It does so once at each place."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return once(request, lambda: _written(*picking.pick(tree, request.user, body.nodes)))
