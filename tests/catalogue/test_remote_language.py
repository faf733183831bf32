import math

import pytest

from treadle.catalogue.models import CatalogueModel
from treadle.sdk.errors import Refused
from treadle.sdk.language import Draw, LanguageModel, Peek, Sampler, Score, Stop, named

INSTRUCT = named("SmolLM2-135M-Instruct")
CLOSE = 0.1


def add(admin, url, status=200, **more):
    body = {"service": "completions", "url": url, "model": "far", "free": True} | more
    answer = admin.post("models/endpoints", body, status=status)
    return CatalogueModel.objects.get(pk=answer["id"]) if status == 200 else answer["detail"]


def ids_of(draft):
    return [token.id for token in draft]


def test_llama_cpp_prices_and_draws_as_the_local_engine_does_on_the_same_weights(admin, llama_server):
    entry = add(admin, llama_server, tokenizer=str(INSTRUCT.fetch()))
    assert (entry.protocol, entry.window, entry.estimates, entry.is_local) == ("llama.cpp", 510, False, False)
    far, near = entry.open(), LanguageModel(INSTRUCT)
    context = far.ids("The menu said:")
    asked = Score(context, far.ids(" crème, 寿 and tea"), alternatives=2)
    assert far.score(asked)[0].bits == pytest.approx(near.score(asked)[0].bits, abs=CLOSE)
    assert [each.id for each in far.peek(Peek(context, top=2))[0]] == [
        each.id for each in near.peek(Peek(context, top=2))[0]
    ]

    sushi = far.ids("🍣🍣🍣🍣🍣")
    for before, sampler in ((context, Sampler(temperature=1.3)), (sushi, Sampler(temperature=0))):
        drafts = far.draw(Draw(before, [b"a", b"b", b"c"], Stop(10), sampler))
        for draft in drafts:
            assert [token.bits for token in draft] == pytest.approx(
                near.score(Score(before, ids_of(draft)))[0].bits, abs=CLOSE
            )
    assert "".join(token.text for token in drafts[0]).startswith("🍣🍣")


def test_llama_cpp_does_not_truncate_sampling(admin, llama_server):
    far = add(admin, llama_server, tokenizer=str(INSTRUCT.fetch())).open()
    context = far.ids("A random word:")
    likeliest = {each.id for each in LanguageModel(INSTRUCT).peek(Peek(context, top=40))[0]}
    drafts = far.draw(Draw(context, [bytes([i]) for i in range(12)], Stop(1), Sampler(temperature=2)))
    assert {draft[0].id for draft in drafts if draft} - likeliest  # Its default top-k is 40.


def test_llama_cpp_obeys_top_k_min_p_and_the_penalty_as_the_local_engine_does(admin, llama_server):
    far, near = add(admin, llama_server, tokenizer=str(INSTRUCT.fetch())).open(), LanguageModel(INSTRUCT)
    context = far.ids("red red red red red red")

    def drawn(model, **settings):
        return ids_of(model.draw(Draw(context, [b"a"], Stop(3), Sampler(**settings)))[0])

    likeliest = drawn(near, temperature=0)
    assert drawn(far, temperature=3, top_k=1) == drawn(far, temperature=3, min_p=0.999) == likeliest
    penalised = {"temperature": 0, "repetition_penalty": 3}
    assert drawn(far, **penalised)[0] == drawn(near, **penalised)[0] != likeliest[0]


def test_llama_cpp_continues_a_prefill(admin, llama_server, tiny):
    entry = add(admin, llama_server, service="chat", continuation="prefill")
    request = Draw(tiny.ids("One, two, three, four,"), [b"a"], Stop(8, strings=("six",)), Sampler(temperature=0))
    assert "".join(token.text for token in entry.open().draw(request)[0]) == " five, six"


def test_the_wrong_tokenizer_is_refused(admin, llama_server, tiny_weights):
    assert "is not the one" in add(admin, llama_server, status=400, tokenizer=tiny_weights.source)


def test_with_no_tokenizer_a_stand_in_prices_what_the_server_writes(admin, llama_server, tiny):
    entry = add(admin, llama_server)
    assert (entry.estimates, entry.stand_in.name) == (True, "tiny")
    context = tiny.ids("One, two, three, four,")
    [draft] = entry.open().draw(Draw(context, [b"a"], Stop(20, strings=("six",)), Sampler(temperature=0)))
    assert "".join(token.text for token in draft) == " five, six"
    assert [token.bits for token in draft] == pytest.approx(tiny.score(Score(context, ids_of(draft)))[0].bits, abs=0.01)


@pytest.mark.database
def test_a_plain_endpoint_needs_a_cap_resumes_and_reports_a_broken_stream(admin, owner, service, tiny):
    chunks = [{"choices": [{"text": " on"}]}, {"choices": [{"text": "", "finish_reason": "stop"}]}]
    service.answer = lambda path, body: (200, chunks) if path == "/v1/completions" else (404, {})
    entry = add(admin, f"{service.url}/v1", free=False, input_price=1, output_price=1, window=512)
    request = Draw(tiny.ids("Go"), [b"a"], Stop(9), begun=[tiny.ids(" far")])
    with pytest.raises(Refused, match="paid for"):
        entry.open(user=owner.user).draw(request)
    admin.put(f"models/caps/{owner.user.pk}", {"dollars": 1})
    assert "".join(token.text for token in entry.open(user=owner.user).draw(request)[0]) == " far on"
    assert service.requests[-1]["body"]["prompt"] == "Go far"
    chunks.pop()
    with pytest.raises(Refused, match="broke off"):
        entry.open(user=owner.user).draw(request)


def test_vllm_as_its_source_describes_it(admin, service, tiny_weights, tiny):
    def vllm(path, body):
        if path == "/v1/models":
            return 200, {"data": [{"id": "far", "owned_by": "vllm", "max_model_len": 4096}]}
        if path == "/tokenize":
            return 200, {"tokens": tiny.ids(body["prompt"])}
        if "prompt_logprobs" in body:
            rows = [{str(token): {"logprob": -math.log(8), "rank": 2}} for token in body["prompt"][1:]]
            return 200, {"choices": [{"prompt_logprobs": [None, *rows]}]}
        if path == "/v1/completions":
            found = {
                "tokens": ["token_id:70", "token_id:0"],
                "token_logprobs": [-math.log(4), -1],
                "top_logprobs": [{}, {}],
            }
            return 200, {"choices": [{"logprobs": found, "finish_reason": "stop"}]}
        return 404, {}

    service.answer = vllm
    far = add(admin, f"{service.url}/v1", tokenizer=tiny_weights.source).open()
    assert far.score(Score([5, 6], [7, 8]))[0].bits == pytest.approx([3, 3])
    [[token]] = far.draw(Draw([5], [b"a"], Stop(9), Sampler(temperature=0.8)))
    assert (token.id, token.bits) == (70, pytest.approx(2))
    explicit = {"temperature": 0.8, "top_p": 1, "top_k": -1, "min_p": 0, "repetition_penalty": 1, "presence_penalty": 0}
    assert explicit.items() <= service.requests[-1]["body"].items()
    far.draw(Draw([5], [b"a"], Stop(9), Sampler(top_k=5, min_p=0.1, repetition_penalty=1.2)))
    assert {"top_k": 5, "min_p": 0.1, "repetition_penalty": 1.2}.items() <= service.requests[-1]["body"].items()
    samplers = Sampler(mask_end=True), Sampler(repetition_penalty=1.2, repetition_window=9)
    for unsent in [{"banned": ("the",)}, *({"sampler": each} for each in samplers)]:
        with pytest.raises(Refused, match="Choose a local model"):
            far.draw(Draw([5], [b"a"], Stop(9), **unsent))
