from django.urls import reverse
from pydantic import BaseModel, Field

from treadle.sdk.analytics import Dashboard, Panel, dashboards
from treadle.sdk.demos import Allow, Demo, demos
from treadle.sdk.personal import PersonalData, Rows, personal_data
from treadle_example.models import Word


def _counted(scope):
    return scope.over_time({"Words": scope.usage.where(plugin="example").by("period").count()})


dashboard = dashboards.offer(Dashboard("Example", [Panel("words", "Words counted", "In each period.", _counted)]))
personal = personal_data.offer(PersonalData([Rows(Word, "created_by", ["text"])]))


class Short(BaseModel):
    text: str = Field(max_length=40)


demo = demos.offer(
    Demo(
        title="Count letters",
        summary="Type a word, and see how long it is.",
        button="Start counting",
        start=lambda visit, text: reverse("example:home", args=[visit.sandbox().pk]),
        allows=(Allow("POST projects/*/words", cost=1, within=Short),),
    )
)
