from ninja import Router

from treadle_studies.comparisons import api as comparisons
from treadle_studies.competition_bots import api as competition_bots
from treadle_studies.habits import api as habits
from treadle_studies.manage import api as manage
from treadle_studies.participants import api as participants
from treadle_studies.reports import api as reports
from treadle_studies.turing import api as turing

router = Router()
for feature in manage, comparisons, participants, turing, reports, competition_bots, habits:
    router.add_router("", feature.router)
