"""Coining: storing the request, and the job that searches and then completes each card."""

import contextvars
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict

from treadle.sdk import compute
from treadle.sdk.catalogue import fetch_model
from treadle.sdk.jobs import JobKind, Lane, Run
from treadle.sdk.projects import record_usage
from treadle_coiner.models import Search, Word
from treadle_coiner.science.examples import write_usage
from treadle_coiner.science.guessability import guessability
from treadle_coiner.science.meanings import Meaning, Term
from treadle_coiner.science.requests import Coinage, Controls, Progress
from treadle_coiner.searches.encoders import critic_of, place_of
from treadle_coiner.topics import search_topic


def meaning_of(search: Search) -> Meaning:
    return Meaning(tuple(Term(**term) for term in search.terms), search.jpeg)


def _coin(run: Run) -> None:
    if not (search := Search.objects.select_related("space", "writer").filter(job=run.job).first()):
        return
    if not search.words.exists():
        _find_words(run, search)
    fetch_model(search.writer, run.report)
    _play_guessing_game(run, search)
    _write_sentences(run, search)


def _find_words(run: Run, search: Search) -> None:
    row = Search.objects.filter(pk=search.pk)

    def show(step: Progress) -> None:
        run.report(step.done, step.message)
        if step.leaders:
            leaders = [{"word": each.word, "fit": each.fit} for each in step.leaders]
            row.update(leaders=leaders)
            search_topic.publish(search.pk, "leaders", leaders)

    fetch_model(search.space, run.report)
    if critic := critic_of(search.space):
        fetch_model(critic, run.report)
    run.report(None, f"Opening {search.space}")
    place = place_of(search.space.weights, critic.weights if critic else None)
    arguments = place, meaning_of(search), Controls(**search.controls)
    found: Coinage = compute.finish(compute.stream("treadle_coiner.science.coinage:coin", *arguments), show)
    search.definition = search.definition or f"a picture that suggests {', '.join(found.nearest[:3])}"
    with run.saving():
        if row.update(definition=search.definition, nearest=found.nearest, bans=found.bans, leaders=[]):
            common = {"project": run.job.project, "created_by": run.job.user, "search": search}
            Word.objects.bulk_create(
                Word(rank=rank, definition=search.definition, decoys=found.decoys, **common, **asdict(card))
                for rank, card in enumerate(found.cards)
            )
            record_usage(
                run.job.user,
                "coiner",
                "search",
                project=run.job.project,
                tool=search.controls["method"],
                model=search.space.name,
                amount=len(found.cards),
            )
            search_topic.publish(search.pk, "cards")


def _play_guessing_game(run: Run, search: Search) -> None:
    if words := list(search.words.filter(guessability=None)):
        run.report(None, f"{search.writer} is guessing the words")
        chances = guessability(
            search.writer.open(user=run.job.user), search.definition, [each.word for each in words], words[0].decoys
        )
        with run.saving():
            for word, chance in zip(words, chances, strict=True):
                Word.objects.filter(pk=word.pk).update(guessability=chance, guesser=search.writer.name)
            search_topic.publish(search.pk, "cards")


def _write_sentences(run: Run, search: Search) -> None:
    """All at once, so that the engine batches them. A sentence that someone typed meanwhile stays."""
    run.report(None, f"{search.writer} is writing examples")
    model, seed = search.writer.open(user=run.job.user), search.controls["seed"]
    with ThreadPoolExecutor(6) as threads:
        writing = {
            threads.submit(contextvars.copy_context().run, write_usage, model, w.word, w.part, w.definition, seed): w
            for w in search.words.filter(usage="").order_by("rank")
        }
        for written in as_completed(writing):
            with run.saving():
                Word.objects.filter(pk=writing[written].pk, usage="").update(usage=written.result())
                search_topic.publish(search.pk, "cards")


search_job = JobKind("coiner.search", _coin, Lane.INTERACTIVE, seconds=1800)
