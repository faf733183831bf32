"""Seeded dice in place of the system's, so that a test draws the same drafts and deals the same arms on every run."""

import os
import random
import secrets

import pytest


@pytest.fixture(autouse=True)
def seeded_dice(request, monkeypatch):
    """DICE=ANYTHING rolls other dice, to show that a test does not depend on its luck."""

    def stream(name):
        # One for each use, so that a request for a page's CSRF token does not shift the seeds of drafts.
        return random.Random(f"{os.environ.get('DICE', '')} {request.node.nodeid} {name}")

    hexes, keys, shuffles = stream("token_hex"), stream("token_bytes"), stream("SystemRandom")
    monkeypatch.setattr(secrets, "token_hex", lambda size=32: hexes.randbytes(size).hex())
    monkeypatch.setattr(secrets, "token_bytes", lambda size=None: keys.randbytes(size or 32))
    monkeypatch.setattr(secrets, "randbelow", stream("randbelow").randrange)
    monkeypatch.setattr(random, "SystemRandom", lambda: shuffles)
