from treadle.sdk.plugin import Plugin

plugin = Plugin(
    name="competitions",
    title="Competitions",
    summary="Give each team the same model and a budget of bits, and judge what they make of it.",
    app="treadle_competitions",
    pages="treadle_competitions.urls",
    api="treadle_competitions.api:router",
    jobs=(
        "treadle_competitions.moves:draw_job",
        "treadle_competitions.phases:clock_job",
        "treadle_competitions.phases:closing_job",
        "treadle_competitions.phases:scoring_job",
    ),
    topics=(
        "treadle_competitions.access:competition_topic",
        "treadle_competitions.access:board_topic",
        "treadle_competitions.access:entry_topic",
    ),
    offers=(
        "treadle_competitions.scorers:offered",
        "treadle_competitions.looms:lender",
        "treadle_competitions.personal:personal",
        "treadle_competitions.demo:demo",
        "treadle_competitions.public:competitions",
        "treadle_competitions.samples:sample",
    ),
    requires=("curation",),
    order=20,
)
