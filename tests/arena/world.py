from tests.support.world import SECRET, World


def populate(project, owner):
    path = f"arena/projects/{project.pk}"
    agents = [owner.post(f"{path}/agents", {"name": f"{SECRET} {n}", "source": "model:tiny"})["id"] for n in (1, 2)]
    tournament = owner.post(f"{path}/tournaments", {"agents": agents, "plan": {"max_trials": 1}})["id"]
    owner.post(f"arena/tournaments/{tournament}/pause")
    game = owner.post(f"{path}/games", {"mode": "twins", "imitator": agents[0]})["id"]
    return World(
        parameters={"agent_id": agents[0], "tournament_id": tournament, "game_id": game},
        topics=[f"tournament:{tournament}", f"typing:{tournament}", f"game:{game}"],
    )
