from treadle.sdk.plugin import Plugin

plugin = Plugin(
    name="arena",
    title="Arena",
    summary="Order models and people by who can pass as whom.",
    app="treadle_arena",
    pages="treadle_arena.urls",
    api="treadle_arena.api:router",
    jobs=(
        "treadle_arena.waves:tournament_job",
        "treadle_arena.probing:probe_job",
        "treadle_arena.lobby:prepare_job",
        "treadle_arena.games:move_job",
        "treadle_arena.games:timer_job",
    ),
    topics=(
        "treadle_arena.access:tournament_topic",
        "treadle_arena.access:typing_topic",
        "treadle_arena.access:game_topic",
    ),
    offers=(
        "treadle_arena.personal:personal",
        "treadle_arena.demo:demo",
        "treadle_arena.panels:dashboard",
        "treadle_arena.public:tournament",
        "treadle_arena.samples:sample",
    ),
    order=30,
)
