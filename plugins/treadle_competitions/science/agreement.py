"""Checking that all of a ledger's entries were opened under the same terms."""

from collections import Counter

from treadle.sdk.errors import Refused
from treadle_competitions.science.ledger import SIDE, Declared, Ledger, Link, Opened, PublishedTerms, Written


def openings(ledger: Ledger) -> list[Opened]:
    """Each entry's first record."""
    found = [first for links in ledger.entries if isinstance(first := links[0].record, Opened)]
    if not found or len(found) != len(ledger.entries):
        raise Refused("The ledger has no entries, or one that does not begin with its terms.")
    return found


def check_agreement(ledger: Ledger) -> None:
    """Raise `Refused` unless every entry agrees with the round's terms."""
    opened = openings(ledger)
    terms, names, references = ledger.terms or _implied_terms(opened), set(), 0
    dealt = Counter(terms.prompt_for(side) for side in terms.sides or [""])
    for each, links in zip(opened, ledger.entries, strict=True):
        if each.entry in names:
            raise Refused(f"Entry {each.entry} appears twice.")
        names.add(each.entry)
        if (each.rules, each.model, each.revision) != (terms.rules, terms.model, terms.revision):
            raise Refused(f"Entry {each.entry} has other rules than the round.")
        if each.prompt not in dealt:
            raise Refused(f"Entry {each.entry} has another prompt than the round.")
        if each.sealed != terms.sealed:  # Only the model's own entry is sealed in an open round.
            references += 1
            if terms.sealed or references > terms.reference or _is_steered(links):
                raise Refused(f"Entry {each.entry} is marked {'sealed' if each.sealed else 'open'}, unlike the round.")
    counts = Counter(each.prompt for each in opened)
    shares = [counts[prompt] / sides for prompt, sides in dealt.items()]
    if max(shares) - min(shares) > 1:
        raise Refused("The entries' prompts differ, and not as sides that were dealt evenly.")


def _implied_terms(opened: list[Opened]) -> PublishedTerms:
    """For a ledger that states no terms. Its different prompts are taken for a debate's sides."""
    first = opened[0]
    return PublishedTerms(
        model=first.model,
        revision=first.revision,
        rules=first.rules,
        prompt=SIDE,
        sides=sorted({each.prompt for each in opened}),
        sealed=all(each.sealed for each in opened),
        reference=True,
    )


def _is_steered(links: list[Link]) -> bool:
    records = (link.record for link in links)
    return any(
        isinstance(each, Written) or (isinstance(each, Declared) and not each.draw.finishing) for each in records
    )
