import re

import numpy as np
import pytest

from benchmarks.support.planted import SIZES, people, planted
from tests.support.browser import inspect
from treadle.catalogue.models import CatalogueModel
from treadle_studies.models import Study
from treadle_studies.reports.sections import size


@pytest.mark.parametrize(
    ("parameters", "said"), [(81_912_576, "81.9M"), (5e10, "50B"), (1.234e15, "1,230T"), (12, "12")]
)
def test_sizes_read_as_people_say_them(parameters, said):
    assert size(parameters) == said


def test_a_published_page_gives_the_law_and_what_a_tool_saves(lab_with, owner, stranger, browse):
    lab, rng = lab_with(length=100, budget=150, tool="autocomplete"), np.random.default_rng(0)
    study = Study.objects.get(pk=lab.id)
    seats = [study.seats.create(role="curator", pseudonym=str(n), has_tool=n % 2 == 1) for n in range(8)]
    for parameters in SIZES:
        model = CatalogueModel.objects.create(name=f"model-{size(parameters)}", kind="language")
        subject = study.subjects.create(model=model, parameters=parameters)
        for seat in seats:
            for seen in people(rng, planted(parameters) + (-0.2 if seat.has_tool else 0.2), 3):
                state = "gave up" if seen.bound == "more than" else "met"
                fields = {"task": 0, "position": 1, "state": state, "selection_bits": 100 * seen.bits_per_token}
                study.attempts.create(subject=subject, seat=seat, **fields)
    page = browse(stranger, "/" + owner.post(f"{lab.path}/publication")["url"].split("/", 3)[3])
    page.locator(".chart .js-fill").first.wait_for(state="attached")
    inspect(page, "studies-law")
    text = page.locator("main").inner_text()
    low, high = re.search(r"zero bits at \S+ parameters \(([\d.]+)B to ([\d.]+)B\)", text).groups()
    assert float(low) < 50 < float(high)
    low, high = re.search(r"It saves \S+ bits per token \(95% interval (\S+) to (\S+)\)", text).groups()
    assert 0 < float(low) < 0.4 < float(high)
