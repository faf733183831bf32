"""Draw, score and peek, each a generator that yields rows for the network and is sent their logits."""

import math
from collections.abc import Callable, Generator
from itertools import groupby
from typing import Any

import numpy as np
import torch

from treadle.backends.engine import dice
from treadle.backends.engine.drafts import Draft, longest
from treadle.backends.engine.engine import Engine
from treadle.backends.engine.prefixes import shared_length
from treadle.backends.engine.requests import Alternative, Draw, Growth, Peek, Sampler, Score, Scores
from treadle.backends.engine.sampling import likeliest, log_probabilities, moments, surprisal
from treadle.backends.engine.sheet import TRUNK, Rows, Sheet

Task = Generator[Rows, torch.Tensor, Any]


def draw(engine: Engine, request: Draw, report: Callable[[Growth], None]) -> Task:
    """Drafts advance in step, so the window moves for all of them at once."""
    live = [Draft(index, request.stop, engine.vocabulary) for index in range(len(request.seeds))]
    sheet, sheet_start = None, None
    for position in range(longest(request.stop)):
        start = engine.window.start(len(request.context) + position)
        if sheet is None or start != sheet_start:
            texts = {draft.index: engine.window.view(request.context + draft.ids, start) for draft in live}
            sheet, logits = yield from _open(engine, texts, room=longest(request.stop) - position)
            sheet_start = start
        else:
            logits = yield from sheet.read([(draft.index, draft.ids[-1], True) for draft in live])
        own = log_probabilities(logits, Sampler(), ())
        sampled = own if request.sampler == Sampler() else log_probabilities(logits, request.sampler, engine.end_tokens)
        for draft, own_row, row in zip(live, own, sampled, strict=True):
            begun = request.begun[draft.index] if request.begun else []
            token = begun[position] if position < len(begun) else dice.sample(row, request.seeds[draft.index], position)
            if request.stop.doubt is not None and draft.may_stop() and moments(own_row)[0] >= request.stop.doubt:
                report(draft.end("stop"))
            elif token in engine.end_tokens:
                report(draft.end("end"))
            else:
                others = likeliest(own_row, request.alternatives, engine.vocabulary)
                report(draft.add(token, surprisal(own_row[token]), others))
        if not (live := [draft for draft in live if not draft.finish]):
            sheet.keep()
            return


def score(engine: Engine, request: Score) -> Task:
    scores, text, known = Scores(), request.context + request.tokens, len(request.context)
    for start, group in groupby(range(known, len(text)), engine.window.start):
        positions = list(group)
        seen = engine.window.view(text[: positions[-1]], start)
        sheet = engine.sheet(len(seen))
        unread = sheet.recall(seen[: -len(positions)])
        feed = [(TRUNK, token, False) for token in unread] + [(TRUNK, token, True) for token in seen[-len(positions) :]]
        for rows in sheet.chunks(feed):
            for row in log_probabilities((yield rows), request.sampler, engine.end_tokens):
                position = len(scores.bits)
                token = request.tokens[position]
                scores.bits.append(surprisal(row[token]))
                if request.alternatives:
                    scores.alternatives.append(likeliest(row, request.alternatives, engine.vocabulary))
                if request.moments:
                    entropy, variance = moments(row)
                    scores.entropy.append(entropy)
                    scores.variance.append(variance)
                if request.seed is not None:
                    noisy = row + dice.noise(request.seed, position, len(row))
                    scores.margin.append(float(noisy.max() - noisy[token]))
        engine.tokens_reused += sheet.reused
        sheet.keep()
    return scores


def peek(engine: Engine, request: Peek) -> Task:
    by_start: dict[int, dict[int, list[int]]] = {}
    for lane, branch in enumerate(request.branches):
        start = engine.window.start(len(request.context) + len(branch))
        by_start.setdefault(start, {})[lane] = engine.window.view(request.context + branch, start)
    found: list[tuple[Alternative, ...]] = [()] * len(request.branches)
    for texts in by_start.values():
        sheet, logits = yield from _open(engine, texts, room=0)
        sheet.keep()
        rows = log_probabilities(logits, request.sampler, engine.end_tokens)
        if request.prefix:
            excluded = np.ones(rows.shape[1], bool)
            excluded[engine.vocabulary.starting_with(request.prefix)] = False
            rows[:, excluded] = -math.inf
        for lane, row in zip(texts, rows, strict=True):
            found[lane] = likeliest(row, request.top, engine.vocabulary)
    return found


def _open(
    engine: Engine, texts: dict[int, list[int]], room: int
) -> Generator[Rows, torch.Tensor, tuple[Sheet, torch.Tensor]]:
    """Read a text into each lane, what they share only once, and give the logits after each."""
    first = next(iter(texts.values()))
    shared = min(shared_length(first, text) for text in texts.values())
    sheet = engine.sheet(shared + sum(len(text) - shared + room for text in texts.values()))
    # The cache holds no logits, so the trunk's last token is always read again.
    feed = [(TRUNK, token, False) for token in sheet.recall(first[: max(0, shared - 1)])]
    feed += [(TRUNK, first[shared - 1], True)] if shared else []
    order, wanted = [], int(shared > 0)
    for lane, text in texts.items():
        feed += [(lane, token, at == len(text)) for at, token in enumerate(text[shared:], shared + 1)]
        order.append(wanted if len(text) > shared else 0)
        wanted += len(text) > shared
    logits = yield from sheet.read(feed)
    engine.tokens_reused += sheet.reused
    if room:
        sheet.keep()
    return sheet, logits[order]
