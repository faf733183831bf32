from typing import Any

from django.db import migrations

TITLES = {
    "competitions.likelihood": "Likelihood under {}",
    "competitions.similarity": "Similarity to a target text, by {}",
}


def fill(apps: Any, schema_editor: Any) -> None:
    def rows(name: str, app: str = "treadle_competitions") -> Any:
        return apps.get_model(app, name).objects.using(schema_editor.connection.alias)

    for team in rows("Team").exclude(disqualified=""):
        rows("Entry").filter(team=team).update(disqualified=team.disqualified)
    rows("Entry").filter(kind="daily", player__kind="guest").update(as_guest=True)
    for round_ in rows("Round").select_related("competition"):
        if not (key := round_.stored_terms.get("scorer")):
            continue
        kind, _, model_id = key.partition(":")
        model = rows("CatalogueModel", "inference").filter(pk=model_id).first() if kind in TITLES else None
        rows("Round").filter(pk=round_.pk).update(scorer_title=TITLES[kind].format(model.name) if model else key)
        if round_.phase in ("writing", "closing", "judging") and not round_.scored_at:
            rows("ScorerPin", "scorers").create(
                project_id=round_.competition.project_id,
                holder=f"competitions.round:{round_.pk}",
                title=f"round {round_.number} of “{round_.competition.title}”",
                key=key,
                model=model,
            )


class Migration(migrations.Migration):
    dependencies = [("treadle_competitions", "0003_pauses_and_published_terms"), ("scorers", "0001_initial")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
