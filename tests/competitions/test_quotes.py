"""The price that the desk shows is the price that is charged."""

import random

import pytest


def play_one_move(desk, rng):
    """Quote a random move and make it. Returns its kind and the quote, or None if both said no."""
    if rng.random() < 0.4:
        text = rng.choice([" a", "b ", " é", " a much longer text"])
        quote = desk.move("quote", text=text)
        if quote["suggestions"] and rng.random() < 0.5:
            suggestion = rng.choice(quote["suggestions"])
            quote = desk.move("quote", text=(text := suggestion["text"]))
            assert suggestion["bits"] == pytest.approx(quote["price"], abs=1e-3)
        answer = desk.write(text, status=400 if quote["obstacle"] else 200)
        assert answer.get("detail", "") == quote["obstacle"]
        return None if quote["obstacle"] else ("write", quote["price"])
    wanted = {"drafts": rng.choice([1, 3, 16]), "length": rng.choice([1, 2, 256]), "may_pass": rng.random() < 0.5}
    wanted["cuts"] = rng.choice([0, 0, 2])
    quote = desk.move("draw-quote", **wanted)
    if quote["obstacle"]:
        assert (quote["price"], desk.move("draw", status=400, **wanted)["detail"]) == (None, quote["obstacle"])
        return None
    desk.draw(**wanted)
    draw, some = desk.state["draw"], rng.sample(range(wanted["drafts"]), rng.randint(1, wanted["drafts"]))
    assert draw["hold"] == quote["price"]
    if wanted["may_pass"] and rng.random() < 0.4:
        desk.move("decide", action="pass")
        return "pass", draw["hold"]
    if wanted["cuts"] or len(some) == 1:
        desk.move("decide", action=(action := "trim" if wanted["cuts"] else "accept"), drafts=some[:1])
        return action, draw["drafts"][some[0]]["price"]
    [price] = desk.move("likes", drafts=some)["draw"]["liked_prices"].values()
    desk.accept(*some)
    return "several", price


def test_every_kind_of_move_costs_what_was_quoted(contest_with):
    contest = contest_with(budget=130, length=2000, hard_cap=2000, token_cap=250)
    ann = contest.admit("ann")
    contest.end("registration")
    desk, rng, kinds = contest.desk(ann), random.Random(3), set()
    for _ in range(40):
        before = desk.state["spent"]
        kind, price = play_one_move(desk, rng) or ("refused", 0)
        assert desk.state["spent"] - before == pytest.approx(price, abs=1e-3)
        kinds.add(kind)
    assert kinds == {"write", "pass", "trim", "accept", "several", "refused"}
