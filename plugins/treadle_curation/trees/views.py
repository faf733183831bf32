"""The list of a project's trees, and the page of one tree."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.catalogue import offered_models
from treadle.sdk.people import Request
from treadle.sdk.projects import project_for
from treadle_curation.access import policy_of, tree_for
from treadle_curation.trees.lifecycle import trees_in

EXAMPLE = (
    "The lighthouse keeper had not spoken to anyone in eleven weeks when the second lighthouse appeared. "
    "It stood a mile out, where there had only ever been water, and at dusk it began to signal. The first word was"
)


def home(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="curation")
    context = {"project": project, "trees": trees_in(project), "models": offered_models(), "example": EXAMPLE}
    return render(request, "curation/home.html", context)


def tree(request: Request, tree_id: UUID) -> HttpResponse:
    tree = tree_for(request.user, tree_id)
    where = {"borrowed": policy_of(tree).admit(request.user, tree)} if tree.keeper else {"project": tree.project}
    return render(request, "curation/tree.html", {"tree": tree, **where})
