from treadle.sdk.plugin import Plugin

plugin = Plugin(
    name="quotes",
    title="Quotes",
    summary="Upload who said what, and get a classifier that explains itself.",
    app="treadle_quotes",
    pages="treadle_quotes.urls",
    api="treadle_quotes.api:router",
    jobs=("treadle_quotes.training:train_job", "treadle_quotes.studying:study_job", "treadle_quotes.batches:batch_job"),
    topics=("treadle_quotes.access:classifier_topic",),
    offers=(
        "treadle_quotes.scorers:offered",
        "treadle_quotes.personal:personal",
        "treadle_quotes.demo:demo",
        "treadle_quotes.public:classifier",
    ),
    order=50,
)
