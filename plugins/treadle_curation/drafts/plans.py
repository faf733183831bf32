"""What a draw asks of its model. The draw, the one made ahead and the page's view of the context come from here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from treadle.sdk import language
from treadle_curation.models import Draw, Node
from treadle_curation.science.context import Context, context_of
from treadle_curation.science.reader import ALTERNATIVES, Priced, Reader, compact
from treadle_curation.science.spans import Span, last_with_text, open_texts, tokens_spelling
from treadle_curation.science.world import World

FEWEST_TOKENS = 4
"""A draft has this many tokens before it may stop early, since a lone full stop is not worth a choice."""


@dataclass(frozen=True)
class Plan:
    draw: Draw
    before: Sequence[Span]
    context: Context
    healing: language.Healing | None

    @property
    def prefix(self) -> str:
        """The end of the text, which each draft's first token repeats."""
        return self.healing.prefix if self.healing else ""

    def request(self, seed: str, drafts: Iterable[int]) -> language.Draw:
        """`drafts` are numbered from 0."""
        draw, boundary = self.draw, cast(language.Boundary, self.draw.boundary)
        return language.Draw(
            context=self.context.ids[: -self.healing.tokens] if self.healing else self.context.ids,
            seeds=[f"{seed}:{number}".encode() for number in drafts],
            stop=language.Stop(
                draw.max_tokens, tuple(draw.stop_strings), boundary, min_tokens=FEWEST_TOKENS, doubt=draw.doubt
            ),
            sampler=language.Sampler(draw.temperature, draw.top_p, **extra_sampling(draw)),
            alternatives=ALTERNATIVES,
            banned=tuple(draw.banned),
            prefix=self.prefix,
        )

    def text(self, tokens: Sequence[language.Token]) -> str:
        return "".join(token.text for token in tokens).removeprefix(self.prefix)

    def as_drawn(self, tokens: Sequence[language.Token]) -> Priced:
        """A draft, priced in the context that it was drawn in. Chance did not pay for what a ban took away."""
        while tokens and not tokens[-1].text:  # It was cut off inside a character.
            tokens = tokens[:-1]
        tokens = tokens if self.text(tokens) else []
        texts, bits = [token.text for token in tokens], [token.bits for token in tokens]
        drawn = [token.bits - token.ban_bits for token in tokens]
        alternatives = [compact(token.alternatives) for token in tokens]
        if self.healing and tokens:
            # Typed letters were charged as whole tokens. On this path they cost only the healing's bits.
            letters = last_with_text(self.before)
            typed = letters.bits[-self.healing.tokens :] if letters and letters.origin == "typed" else []
            bits[0] -= sum(typed) if typed else self.healing.bits
            drawn[0] -= self.healing.bits
            texts[0], alternatives[0] = texts[0].removeprefix(self.prefix), []
        ids, healed = [token.id for token in tokens], self.prefix if tokens else ""
        return Priced([Span("sampled", self.draw.model.name, ids, texts, bits, drawn, healed=healed)], alternatives)


def plan_draw(draw: Draw, reader: Reader, parent: Node, before: Sequence[Span], world: World) -> Plan:
    """`before` is the text up to the end of `parent`, and `world` holds only the entries that apply there."""
    context = context_of(reader, before, world, draw.note, draw.max_tokens, slides=not draw.model.estimates)
    # A typed space ends the word. A borrowed tree keeps to its lender's generator.
    letters = [] if parent.trailing or draw.tree.keeper else open_texts(before, reader.name)
    healing = reader.model.healing(context.ids) if letters else None
    usable = healing and tokens_spelling(letters, healing.prefix) == healing.tokens
    return Plan(draw, before, context, healing if usable else None)


def extra_sampling(draw: Draw) -> dict[str, Any]:
    """The sampler's settings, other than temperature and top-p, that are in use."""
    used: dict[str, Any] = {name: value for name in ("top_k", "min_p") if (value := getattr(draw, name))}
    if draw.repetition_penalty != 1:
        used |= {"repetition_penalty": draw.repetition_penalty, "repetition_window": draw.repetition_window}
    return used
