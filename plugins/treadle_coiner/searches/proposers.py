"""The catalogue's capable language models, which propose words, judge them and write their examples."""

from collections.abc import Sequence
from dataclasses import dataclass

from treadle.sdk.catalogue import CatalogueModel, offered_models
from treadle.sdk.chat import allowance, chat
from treadle.sdk.errors import Refused
from treadle.sdk.language import Message
from treadle.sdk.people import User
from treadle_coiner.science import examples, suggestions
from treadle_coiner.science.requests import Card, Suggestion

Kind = CatalogueModel.Kind
CAPABLE_BYTES = 2 * 10**9
"""A billion parameters. Smaller models propose worse words than the search does."""
LOCAL_DRAFTS, REMOTE_DRAFTS = 32, 12
MOST_REPLY_TOKENS = 1000


def proposers_for(user: User) -> list[CatalogueModel]:
    """Chat endpoints first. A local model must be on disk already, and the user must be able to pay for a paid one."""
    if user.is_guest:
        return []
    models = [*offered_models(Kind.CHAT), *offered_models()]
    return [model for model in models if _is_capable(model) and _can_pay(user, model)]


def find_proposer(user: User, name: str | None) -> CatalogueModel | None:
    """With no name, the first there is. "" asks for none."""
    offered = [] if name == "" else proposers_for(user)
    found = next((model for model in offered if not name or model.name.casefold() == name.casefold()), None)
    if name and not found:
        choices = ", ".join(model.name for model in offered) or "none"
        raise Refused(f"You have no model called {name!r} that can propose words. You have: {choices}.")
    return found


def _can_pay(user: User, model: CatalogueModel) -> bool:
    if model.own_endpoint(user):
        return True
    return not model.needs_own_key and (not model.paid or allowance(user) > 0)


def _is_capable(model: CatalogueModel) -> bool:
    if not model.is_local:
        return True
    folder = model.weights.on_disk()
    return bool(folder and sum(file.stat().st_size for file in folder.glob("*.safetensors")) >= CAPABLE_BYTES)


@dataclass(frozen=True)
class Proposer:
    model: CatalogueModel
    user: User | None
    definition: str

    def suggest(self, liked: Sequence[suggestions.Example], seed: int) -> list[Suggestion]:
        if self.model.kind == Kind.CHAT:
            return suggestions.read_suggestions(self._ask(suggestions.ask_for_suggestions(self.definition, liked)))
        drafts = LOCAL_DRAFTS if self.model.is_local else REMOTE_DRAFTS
        return suggestions.draw_suggestions(self.model.open(user=self.user), self.definition, liked, seed, drafts)

    def judge(self, cards: list[Card]) -> list[Card]:
        """Best first. The model's ranking counts twice as much as the search's."""
        words = [card.word for card in cards]
        if self.model.kind == Kind.CHAT:
            ranked = suggestions.read_ranking(self._ask(suggestions.ask_for_ranking(self.definition, words)), words)
        elif self.model.estimates:  # Its scores would be those of a small stand-in.
            return cards
        else:
            ranked = suggestions.rank_by_scores(self.model.open(user=self.user), self.definition, words)
        return sorted(cards, key=lambda card: 2 * ranked.index(card.word) + words.index(card.word))

    def write_examples(self, words: Sequence[str]) -> list[str]:
        """For a chat endpoint, which writes them all in one reply."""
        reply = self._ask(examples.ask_for_examples(self.definition, words))
        return [examples.read_example(reply, word, self.definition) for word in words]

    def _ask(self, messages: list[Message]) -> str:
        return chat(self.model, messages, user=self.user, max_tokens=MOST_REPLY_TOKENS).text
