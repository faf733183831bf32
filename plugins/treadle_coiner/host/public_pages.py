"""A project's lexicon as a public page."""

from uuid import UUID

from treadle.sdk.demos import Publishable, publishables
from treadle.sdk.projects import Project
from treadle_coiner.lexicon.words import lexicon_of


def _excerpt(project: Project, item: UUID) -> str:
    return " ".join(f"{each.word}: {each.definition.rstrip('.')}." for each in lexicon_of(project, order="votes")[:3])


LEXICON = Publishable(
    key="coiner.lexicon",
    noun="lexicon",
    shows="Strangers see the project’s name and each kept word’s entry, and not who coined it or voted.",
    titles=lambda project: {project.pk: f"A dictionary of {project.name}"},
    template="coiner/public.html",
    context=lambda project, _: {"words": lexicon_of(project)},
    excerpt=_excerpt,
)
lexicon = publishables.offer(LEXICON)
