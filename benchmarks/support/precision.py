"""How far the engine's prices are from plain transformers, and how fast its weights alone can be read."""

from statistics import fmean

import torch
from transformers import AutoModelForCausalLM

from treadle.sdk.language import Draw, LanguageModel, Score, Stop, Weights

TEXT = (
    "Nobody had told Ottoline that the archive closed at four. She stood in the rain with her notebook (water-stained, "
    "half full) and read the notice twice. By 1893 the canal firm owed £12,400, and its engineer had fled to Lisbon; "
    "that much she knew. What she wanted was the letter. 'Come back on Thursday,' said the porter, not unkindly, and "
    "went on polishing the brass. def total(xs): return sum(x * x for x in xs)  # Ça ne fait rien."
)


@torch.inference_mode()
def price_error_bits(weights: Weights) -> float:
    """The mean error a token, over a typed text or over drafts drawn after it, whichever is worse."""
    model, reference = (
        LanguageModel(weights),
        AutoModelForCausalLM.from_pretrained(weights.fetch(), dtype=torch.float32),
    )
    ids = model.ids(TEXT * 3, opening=True)

    def errors(context: list[int], tokens: list[int], bits: list[float]) -> list[float]:
        rows = reference(torch.tensor([context + tokens])).logits[0, len(context) - 1 : -1].log_softmax(-1)
        exact = -rows[range(len(tokens)), tokens] / torch.tensor(2.0).log()
        return list((exact - torch.tensor(bits)).abs().tolist())

    typed = ids[1 : len(ids) // 3]
    found = errors(ids[:1], typed, model.score(Score(ids[:1], typed))[0].bits)
    drawn = []
    for draft in model.draw(Draw(ids, [bytes([i]) for i in range(8)], Stop(32))):
        drawn += errors(ids, [token.id for token in draft], [token.bits for token in draft])
    model.unload()
    return max(fmean(found), fmean(drawn))
