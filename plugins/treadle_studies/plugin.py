from treadle.sdk.plugin import Plugin

plugin = Plugin(
    name="studies",
    title="Studies",
    summary="Measure models, curators and interfaces by the bits that they need.",
    app="treadle_studies",
    pages="treadle_studies.urls",
    api="treadle_studies.api:router",
    jobs=("treadle_studies.running:study_job", "treadle_studies.entrants:entrant_job"),
    topics=("treadle_studies.access:study_topic",),
    offers=(
        "treadle_studies.imitators:offered",
        "treadle_studies.public:studies",
        "treadle_studies.personal:personal",
        "treadle_studies.demo:demo",
        "treadle_studies.panels:dashboard",
        "treadle_studies.samples:sample",
    ),
    requires=("curation", "competitions", "arena"),
    order=60,
)
