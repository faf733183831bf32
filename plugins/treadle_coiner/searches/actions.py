"""Starting, listing and deleting searches."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.jobs import cancel, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_coiner.models import Search
from treadle_coiner.science.meanings import Meaning
from treadle_coiner.science.requests import Controls
from treadle_coiner.searches.jobs import search_job
from treadle_coiner.topics import search_topic

_BLEND = "a blend of {} and {}"


@transaction.atomic
def start_search(
    project: Project,
    user: User,
    meaning: Meaning,
    controls: Controls,
    space: CatalogueModel,
    writer: CatalogueModel,
    definition: str = "",
    proposer: CatalogueModel | None = None,
) -> Search:
    """`definition` is what the cards say, if not the meaning as it was given."""
    search = Search(
        project=project,
        created_by=user,
        terms=[asdict(term) for term in meaning.terms],
        kind=meaning.kind,
        definition=definition or (_BLEND.format(*meaning.pair) if meaning.kind == "words" else str(meaning)),
        controls=asdict(controls),
        space=space,
        writer=writer,
        proposer=proposer,
    )
    search.jpeg = meaning.image
    search.job = enqueue(search_job, {}, user=user, project=project, topic=search_topic.name(search.pk))
    search.save()
    return search


def searches_in(project: Project) -> QuerySet[Search]:
    return Search.objects.filter(project=project).defer("picture").order_by("-created_at")


@transaction.atomic
def delete_search(search: Search) -> None:
    """Its kept words stay in the lexicon."""
    if search.job:
        cancel(search.job)
    search.words.filter(kept=False).delete()
    search_topic.publish(search.pk, "deleted")
    search.delete()
