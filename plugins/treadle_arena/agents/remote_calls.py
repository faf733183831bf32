"""Calling an agent that is not a local model: a chat endpoint, or another plugin's agent."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from http import HTTPStatus

from treadle.sdk import chat
from treadle.sdk.agents import Agent, Call
from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.errors import Refused, checkpoint, uninterrupted
from treadle.sdk.language import Message
from treadle.sdk.people import User
from treadle.sdk.text import storable
from treadle_arena.science.players import Ask, Failure, Spec
from treadle_arena.science.transcript import Line

GREETING = (Message("user", "Hello."),)


@dataclass
class Bill:
    cost: float
    """In dollars. It starts as the worst case, which stands unless the true cost is learned."""


@dataclass(frozen=True)
class Payer:
    user: User | None
    """Whose allowance pays."""
    hold: Callable[[float], AbstractContextManager[Bill]] = lambda worst: nullcontext(Bill(worst))
    """Wraps each call, given its worst cost. A tournament keeps to its cap with this."""


def call_endpoint(model: CatalogueModel, spec: Spec, payer: Payer, ask: Ask) -> Line:
    """A paid call is finished even if the job is cancelled, so that its reply is not bought twice."""
    messages = list(ask.messages)
    worst = chat.most_input_tokens(messages), ask.max_tokens
    checkpoint()
    with payer.hold(model.cost(*worst)) as bill, uninterrupted() if model.paid else nullcontext():
        try:
            reply = chat.chat(
                model,
                messages,
                user=payer.user,
                max_tokens=ask.max_tokens,
                temperature=spec.temperature,
                top_p=spec.top_p,
            )
        except chat.ChatFailure as error:
            billed = error.tokens or worst
            bill.cost = model.cost(*billed)
            failure = Failure(error.kind, error.message, error.retryable, sum(billed), bill.cost)
            failure.retry_after = error.retry_after or 0
            if error.kind in ("rejected", "unavailable"):
                failure.retest = lambda: _answers_greeting(model, spec, payer, ask)
            raise failure from error
        bill.cost = reply.cost
    tokens, cut = reply.input_tokens + reply.output_tokens, reply.output_tokens >= ask.max_tokens
    return Line(kind=ask.kind, text=reply.text, tokens=tokens, cost=reply.cost, cut=cut)


def call_plugin_agent(agent: Agent, payer: Payer, ask: Ask) -> Line:
    with payer.hold(0) as bill:  # A plugin's agent reports its cost only after the call.
        try:
            answer = agent.reply(Call(ask.messages, ask.seed, ask.max_tokens, payer.user))
        except Refused as refusal:
            away = refusal.status == HTTPStatus.SERVICE_UNAVAILABLE
            raise Failure("unavailable" if away else "refusal", refusal.message) from refusal
        bill.cost = answer.cost
    return Line(kind=ask.kind, text=storable(answer.text), tokens=answer.tokens, cost=answer.cost, note=answer.note)


def _answers_greeting(model: CatalogueModel, spec: Spec, payer: Payer, ask: Ask) -> bool:
    try:
        call_endpoint(model, spec, payer, replace(ask, messages=GREETING))
    except Failure:
        return False
    return True
