"""The ready-made terms that a new round starts from."""

from dataclasses import dataclass

from treadle_competitions.science.ledger import SIDE
from treadle_competitions.science.terms import Terms


@dataclass(frozen=True)
class Template:
    title: str
    summary: str
    terms: Terms


TEMPLATES = {
    "story": Template(
        "Story",
        "Every team continues the same opening, and judges compare the stories blind.",
        Terms(
            brief="Continue the story, and make the reader want the next page.",
            prompt="On the morning the river ran backwards, the ferryman was the only one who was not surprised.",
        ),
    ),
    "drift": Template(
        "Drift",
        "Teams steer a dull opening towards a theme whose own words they may not type. A meter picks the winner.",
        Terms(
            brief="Steer the story towards the theme. The meter shows how warm you are after each move.",
            prompt="Tom stopped at the top of the steps. From there he could see",
            decided_by="drift",
            target="The sea, ocean, waves, ship, sailor, beach",
            temperature=0.8,
            budget=40,
            length=50,
            hard_cap=80,
        ),
    ),
    "debate": Template(
        "Debate",
        "Teams are dealt opposite sides, and judges choose the better case.",
        Terms(
            brief="Make the strongest case for the side that you are dealt.",
            prompt=f"Should cities ban private cars from their centres? I will argue that {SIDE}, for three reasons.",
            sides=["they should", "they should not"],
            budget=40,
        ),
    ),
    "golf": Template(
        "Golf",
        "The fewest bits to steer the model to a phrase, or to an automatic judge's threshold.",
        Terms(
            brief="Bring the text to the phrase with as few bits as you can.",
            prompt="The committee met on Tuesday to discuss the budget.",
            decided_by="phrase",
            phrase="the full moon",
            budget=60,
        ),
    ),
}
