import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from pydantic import ValidationError

from treadle.sdk import compute
from treadle.sdk.errors import Refused, explain_errors
from treadle.sdk.language import LanguageModel, Weights, named
from treadle_competitions.science import verification
from treadle_competitions.science.agreement import openings
from treadle_competitions.science.ledger import Ledger

MOST_BYTES = 256 * 2**20


class Command(BaseCommand):
    help = "Check a competition's ledger, move by move. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ledger", type=Path, help="the JSON file from a round's results")
        parser.add_argument("--head", default="", help="the head that was published when writing closed")
        parser.add_argument("--seed-hash", default="", help="the seed's hash, published when writing opened")
        parser.add_argument("--terms-hash", default="", help="the terms' hash, also published when writing opened")
        parser.add_argument("--model", help="a Hub name or a folder; default the one that the ledger names")
        parser.add_argument(
            "--margin",
            type=float,
            default=verification.MARGIN,
            help="logits by which a drawn token may miss; default %(default)s",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        ledger = _read(options["ledger"])
        opened = openings(ledger)
        terms, needs_model = opened[0], any(each.sealed for each in opened)
        if needs_model and not (terms.revision or options["model"]):
            raise Refused(f"{terms.model} was a folder on the server. Give your copy of it with --model.")
        weights = named(options["model"]) if options["model"] else Weights(terms.model, terms.revision)
        margin = options["margin"]
        hashes = {name: options[name].strip().lower() for name in ("head", "seed_hash", "terms_hash")}
        found = verification.verify(ledger, LanguageModel(weights), verification.Published(**hashes), margin)
        lines = [
            f"The ledger holds. Entries: {found.entries}. Moves: {found.moves}. Drawn tokens: {found.drawn_tokens:,}.",
            f"Each is the seed's choice within {margin:g} logits; the worst is {found.worst_margin:.3f} short.",
        ]
        if found.unsealed:
            lines.append(f"Under open rules only the chain and the budget can be checked. Entries: {found.unsealed}.")
        lines += [
            f"The round was restored from a backup of {time!r}, so teams may have seen some drafts twice."
            for time in sorted(found.restores)
        ]
        if not ledger.terms:
            lines.append("The ledger states no terms, so compare its entries' prompts with the round's own:")
            lines += [f"  {prompt!r}" for prompt in sorted({each.prompt for each in opened})]
        elif not hashes["terms_hash"]:
            lines.append(f"Its terms' hash is {ledger.terms.hash}. Compare that too, or give --terms-hash.")
        if not hashes["head"]:
            lines.append(f"Its head is {ledger.head}. Compare that with the published one, or give --head.")
        self.stdout.write("\n".join(lines))


def _read(path: Path) -> Ledger:
    """A ledger may come from anyone, so it is read under caps. A large round needs wider ones than an upload."""
    ledger: Ledger = compute.parse(_parse, path.absolute(), seconds=120, gigabytes=4)
    return ledger


def _parse(path: Path) -> Ledger:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Refused(f"{path} is over the limit of {MOST_BYTES >> 20} MB.")
        return Ledger.model_validate(json.loads(path.read_bytes()))
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        faults = explain_errors(error.errors()[:1], whole="The file")
        raise Refused(f"{path} is not a ledger of version 1 or 2. {faults}") from None
    except (ValueError, RecursionError) as error:
        raise Refused(f"{path} is not JSON: {error}.") from None
