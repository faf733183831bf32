import json
import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from treadle.sdk.errors import Refused, explain_errors


class Command(BaseCommand):
    help = "Test whether one local model can pass as another. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model_a", metavar="MODEL_A", help="the imitator: a Hub name or a folder")
        parser.add_argument("model_b", metavar="MODEL_B", help="the target, which judges")
        parser.add_argument("--judge", choices=["likelihood", "words"], default="likelihood")
        parser.add_argument("--max-trials", type=int, default=500, metavar="N", help="default 500")
        parser.add_argument("--epsilon", type=float, default=0.1, help="default 0.1")
        parser.add_argument("--alpha", type=float, default=0.05, help="default 0.05")
        parser.add_argument("--turns", type=int, default=1, help="default 1")
        parser.add_argument("--reply-tokens", type=int, default=40, help="default 40")
        parser.add_argument("--seed", help="any text, to repeat a run")
        parser.add_argument("--json", action="store_true", help='print {"verdict": ..., "trials": ..., "correct": ...}')

    def handle(self, *args: Any, **options: Any) -> None:
        from pydantic import ValidationError

        from treadle.sdk.language import LanguageModel, named
        from treadle_arena.science.batches import contest
        from treadle_arena.science.local import local_player
        from treadle_arena.science.plans import Plan
        from treadle_arena.science.players import Player, Spec
        from treadle_arena.science.seats import Cast

        def player(name: str) -> Player:
            (model := LanguageModel(named(name))).facts()
            short = name.rstrip("/").rpartition("/")[2][:100] or "the model"
            return local_player(Spec(name=short, source="model", judging=options["judge"]), model)

        try:
            plan = Plan(**{name: options[name] for name in ("max_trials", "epsilon", "alpha", "turns", "reply_tokens")})
        except ValidationError as error:
            [first, *_] = error.errors()
            raise Refused(
                f"--{str(first['loc'][0]).replace('_', '-')}: {explain_errors([first | {'loc': ()}], 'It')}"
            ) from None
        cast = Cast(player(options["model_a"]), player(options["model_b"]), rules=plan)
        seed = secrets.token_bytes(32) if options["seed"] is None else options["seed"].encode()
        standing = contest(cast, seed, plan.epsilon, plan.alpha, plan.max_trials)

        verdict = "undecided" if standing.provisional else standing.verdict
        notes = [standing.reason] if standing.reason else []
        if standing.provisional:
            notes.append("It passed, but the judge did not catch the scripted control within --max-trials.")
        for arm, count in standing.arms.items():
            notes += [f"{n} trials of the {arm} arm failed: {kind}." for kind, n in count.failures.items()]
        for note in notes:
            self.stderr.write(note)
        if options["json"]:
            self.stdout.write(json.dumps({"verdict": verdict, "trials": standing.trials, "correct": standing.correct}))
            return
        self.stdout.write(f"{cast.imitator.spec.name} >= {cast.target.spec.name} is {verdict}.")
        self.stdout.write(
            f"Judging by {options['judge']}, it was right in {standing.correct} of {standing.trials} trials."
        )
        for arm, count in standing.arms.items():
            self.stdout.write(f"It accepted {count.accepted} of {count.trials} in the {arm} arm.")
