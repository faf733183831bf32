"""The job of a search: it finds the words, then completes their cards."""

import contextvars
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import asdict

from treadle.sdk import compute
from treadle.sdk.catalogue import CatalogueModel, fetch_model, find_model
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import JobKind, Lane, Run
from treadle.sdk.projects import record_usage
from treadle_coiner.lexicon.provenance import provenance_of
from treadle_coiner.models import Search, Word
from treadle_coiner.science.examples import write_example
from treadle_coiner.science.guessability import guessability
from treadle_coiner.science.requests import Card, Coinage, Controls, Models, Progress, Suggestion
from treadle_coiner.searches.encoders import cache_folder, critic_of
from treadle_coiner.searches.proposers import Proposer
from treadle_coiner.searches.ratings import liked_words, taste_of
from treadle_coiner.topics import search_topic

SPARE = 10
"""Further words, for a proposer to choose among."""
MOST_DECOYS = 9


def _coin(run: Run) -> None:
    if not (search := Search.objects.select_related("space", "writer", "proposer").filter(job=run.job).first()):
        return
    if not search.words.exists():
        _find_words(run, search)
    fetch_model(search.writer, run.report)
    _play_guessing_game(run, search)
    with _doing_without_proposer(run, search):
        _write_examples(run, search)


@contextmanager
def _doing_without_proposer(run: Run, search: Search) -> Iterator[None]:
    """If the proposer fails or its cap is reached, the search goes on without it and says why."""
    try:
        yield
    except Refused as refusal:
        if not search.proposer or search.notice:
            raise
        search.notice = f"The search went on without {search.proposer}. {refusal}"
        with run.saving():
            Search.objects.filter(pk=search.pk).update(notice=search.notice)


def _proposer(run: Run, search: Search) -> Proposer | None:
    return Proposer(search.proposer, run.job.user, search.definition) if search.proposer and not search.notice else None


def _find_words(run: Run, search: Search) -> None:
    row, controls = Search.objects.filter(pk=search.pk), Controls(**search.controls)

    def show(step: Progress) -> None:
        run.report(step.done, step.message)
        if step.leaders:
            leaders = [{"word": each.word, "fit": each.fit} for each in step.leaders[: controls.count]]
            row.update(leaders=leaders)
            search_topic.publish(search.pk, "leaders", leaders)

    picture = search.space if search.picture else None
    space = find_model(kind=CatalogueModel.Kind.ENCODER) if picture else search.space
    critic = None if picture or search.kind == "words" else critic_of(space)
    used = {role: model for role, model in {"space": space, "critic": critic, "picture": picture}.items() if model}
    for model in used.values():
        fetch_model(model, run.report)
    models = Models(cache=cache_folder(), **{role: model.weights for role, model in used.items()})
    suggested = _suggest(run, search, controls)
    spare = SPARE if suggested and controls.rounds == 1 else 0
    run.report(None, f"Opening {search.space}")
    arguments = models, search.meaning, controls, taste_of(search), suggested, spare
    found: Coinage = compute.finish(compute.stream("treadle_coiner.science.coinage:coin", *arguments), show)
    search.definition = search.definition or f"a picture that suggests {', '.join(found.nearest[:3])}"
    cards = _judge(run, search, found.cards)[: controls.count] if spare else found.cards
    common = {"project": run.job.project, "created_by": run.job.user, "search": search, "definition": search.definition}
    with run.saving():
        if row.update(definition=search.definition, nearest=found.nearest, bans=found.bans, leaders=[]):
            provenance = provenance_of(search, used)
            Word.objects.bulk_create(
                Word(rank=rank, provenance=provenance, **common, **asdict(card)) for rank, card in enumerate(cards)
            )
            tool = "picture" if picture else "words" if search.kind == "words" else controls.method
            details = {"project": run.job.project, "tool": tool, "model": search.space.name, "amount": len(cards)}
            record_usage(run.job.user, "coiner", "search", **details)  # type: ignore[arg-type]
            search_topic.publish(search.pk, "cards")


def _suggest(run: Run, search: Search, controls: Controls) -> list[Suggestion]:
    """A language model cannot see a picture, and has no say in a blend of two chosen words."""
    if (proposer := _proposer(run, search)) and not search.picture and search.kind != "words":
        run.report(None, f"{proposer.model} is thinking of words")
        with _doing_without_proposer(run, search):
            return proposer.suggest(liked_words(search), controls.seed) if controls.method == "blend" else []
    return []


def _judge(run: Run, search: Search, cards: list[Card]) -> list[Card]:
    if proposer := _proposer(run, search):
        run.report(None, f"{proposer.model} is choosing the best")
        with _doing_without_proposer(run, search):
            return proposer.judge(cards)
    return cards


def _play_guessing_game(run: Run, search: Search) -> None:
    if words := list(search.words.filter(guessability=None).order_by("rank")):
        run.report(None, f"{search.writer} is guessing the words")
        decoys = list(dict.fromkeys(decoy for word in words for decoy in word.decoys))[:MOST_DECOYS]
        model = search.writer.open(user=run.job.user)
        chances = guessability(model, search.definition, [each.word for each in words], decoys)
        with run.saving():
            for word, chance in zip(words, chances, strict=True):
                Word.objects.filter(pk=word.pk).update(guessability=chance, guesser=search.writer.name)
            search_topic.publish(search.pk, "cards")


def _write_examples(run: Run, search: Search) -> None:
    """An example that someone typed meanwhile stays."""

    def save(word: Word, example: str) -> None:
        with run.saving():
            Word.objects.filter(pk=word.pk, usage="").update(usage=example)
            search_topic.publish(search.pk, "cards")

    words = list(search.words.filter(usage="").exclude(part="title").order_by("rank"))
    proposer = _proposer(run, search)
    author = proposer.model if proposer else search.writer
    run.report(None, f"{author} is writing examples")
    if words and proposer and author.kind == CatalogueModel.Kind.CHAT:
        for word, example in zip(words, proposer.write_examples([word.word for word in words]), strict=True):
            save(word, example)
    elif words:
        model, seed = author.open(user=run.job.user), search.controls["seed"]
        with ThreadPoolExecutor(6) as threads:  # All at once, so that the engine batches them.
            writing = {
                threads.submit(
                    contextvars.copy_context().run, write_example, model, w.word, w.part, w.definition, seed
                ): w
                for w in words
            }
            for written in as_completed(writing):
                save(writing[written], written.result())


search_job = JobKind("coiner.search", _coin, Lane.INTERACTIVE, seconds=1800)
