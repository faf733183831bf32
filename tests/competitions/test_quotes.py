"""The price that the desk shows is the price that is charged."""

import random

import pytest


def write(desk, rng, kind):
    text = rng.choice([" a", "b ", " é"])
    quote = desk.move("quote", text=text)
    price = quote["price"]
    if kind == "suggestion" and quote["suggestions"]:
        suggestion = rng.choice(quote["suggestions"])
        text, price = suggestion["text"], suggestion["bits"]
    desk.write(text)
    return price


def draw(desk, rng, kind):
    """Drafts of one token, so that some are identical."""
    wanted = {"drafts": rng.choice([2, 3, 16]), "length": 1, "cuts": 2 * (kind == "trim")}
    wanted["may_pass"] = kind == "pass" or rng.random() < 0.5
    quote = desk.move("draw-quote", **wanted)
    desk.draw(**wanted)
    offer, some = desk.state["draw"], rng.sample(range(wanted["drafts"]), rng.randint(2, wanted["drafts"]))
    assert offer["hold"] == quote["price"]
    if kind == "several":
        [price] = desk.move("likes", drafts=some)["draw"]["liked_prices"].values()
        desk.accept(*some)
        return price
    desk.move("decide", action=kind, drafts=[] if kind == "pass" else some[:1])
    return offer["hold"] if kind == "pass" else offer["drafts"][some[0]]["price"]


def test_every_kind_of_move_costs_what_was_quoted(contest_with):
    contest = contest_with(budget=1000, length=2000, hard_cap=2000, token_cap=1000)
    ann = contest.admit("ann")
    contest.end("registration")
    desk, rng = contest.desk(ann), random.Random(3)
    for kind in rng.sample(["text", "suggestion", "pass", "trim", "accept", "several"] * 3, 18):
        before = desk.state["spent"]
        price = (write if kind in ("text", "suggestion") else draw)(desk, rng, kind)
        assert desk.state["spent"] - before == pytest.approx(price, abs=1e-3), kind


def test_a_move_that_would_be_refused_is_quoted_with_that_refusal(contest_with):
    contest = contest_with(budget=2, token_cap=100, moves=["draw", "write"])
    ann = contest.admit("ann")
    contest.end("registration")
    desk = contest.desk(ann)
    for wanted in {"drafts": 5, "length": 1}, {"drafts": 1, "length": 101}, {"may_pass": True}, {"cuts": 1}:
        quote = desk.move("draw-quote", **wanted)
        assert (quote["price"], quote["obstacle"]) == (None, desk.move("draw", status=400, **wanted)["detail"])
    assert desk.move("quote", text=" zebra")["obstacle"] == desk.write(" zebra", status=400)["detail"]
