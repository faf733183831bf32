from treadle.sdk.plugin import Plugin

plugin = Plugin(
    name="coiner",
    title="Coiner",
    summary="Coin new words for meanings that have none, and keep the best in a shared lexicon.",
    app="treadle_coiner",
    pages="treadle_coiner.urls",
    api="treadle_coiner.api:router",
    jobs=(
        "treadle_coiner.searches:search_job",
        "treadle_coiner.surveys:survey_job",
        "treadle_coiner.evolutions:evolution_job",
    ),
    topics=(
        "treadle_coiner.access:search_topic",
        "treadle_coiner.access:evolution_topic",
        "treadle_coiner.access:coiner_topic",
    ),
    offers=(
        "treadle_coiner.personal:personal",
        "treadle_coiner.demo:demo",
        "treadle_coiner.public:lexicon",
        "treadle_coiner.samples:sample",
    ),
    order=40,
)
