from treadle.sdk.plugin import Plugin

plugin = Plugin(
    name="curation",
    title="Loom",
    summary="Write with a model, branch by branch, and see how many bits your choices added.",
    app="treadle_curation",
    pages="treadle_curation.urls",
    api="treadle_curation.api:router",
    jobs=("treadle_curation.drawing:draw_job", "treadle_curation.readers:pricing_job"),
    topics=("treadle_curation.access:tree_topic",),
    offers=(
        "treadle_curation.panels:dashboard",
        "treadle_curation.personal:personal",
        "treadle_curation.demo:demo",
        "treadle_curation.public:pieces",
        "treadle_curation.samples:sample",
    ),
    order=10,
)
