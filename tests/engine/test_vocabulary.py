"""Each layout of tokenizer, against transformers."""

import json

import pytest
from tokenizers import AddedToken, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from treadle.backends.engine.requests import Message
from treadle.backends.engine.vocabulary import Vocabulary

SENTENCE = "Once upon a time, there was extraordinary weather."
TEMPLATE = "{% for m in messages %}<|turn|>{{ m.role }}\n{{ m.content }}<|done|> {% endfor %}<|turn|>assistant\n"
LAYOUTS = ["prepend", "metaspace first", "metaspace always", "metaspace in a sequence", "bytes", "bytes with a space"]


def save_tokenizer(folder, layout, end="<|done|>"):
    tokenizer = Tokenizer(models.BPE())
    if layout.startswith("bytes"):
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=layout != "bytes")
        tokenizer.decoder = decoders.ByteLevel()
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first" if "first" in layout else "always")
        tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.Fuse(), decoders.Strip(" ", 1)])
    specials = ["<s>", "</s>", AddedToken("<|turn|>", special=True), AddedToken("<|done|>", rstrip=True, special=True)]
    corpus = [SENTENCE, "user\nassistant\n< | > / done turn"]
    tokenizer.train_from_iterator(corpus, trainers.BpeTrainer(special_tokens=specials, show_progress=False))
    if layout == "prepend":
        tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
        tokenizer.pre_tokenizer = None
    if layout == "metaspace in a sequence":
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Digits(), pre_tokenizers.Metaspace()])
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    fast = PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="<s>", eos_token=end, chat_template=TEMPLATE)
    fast.save_pretrained(folder)
    return Vocabulary(folder), AutoTokenizer.from_pretrained(folder)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_text_typed_in_spans_has_the_tokens_of_the_whole_text(layout, tmp_path):
    vocabulary, source = save_tokenizer(tmp_path, layout)
    pieces = vocabulary.encode("Once upon", opening=True) + vocabulary.encode(SENTENCE.removeprefix("Once upon"))
    assert [piece.id for piece in pieces] == source.encode(SENTENCE)
    assert "".join(piece.text for piece in pieces) == SENTENCE
    for span in ", there", "ordinary", " weather":
        assert vocabulary.decode([piece.id for piece in vocabulary.encode(span)]) == span


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_chat_has_transformers_tokens_and_its_messages_add_no_special_ones(layout, tmp_path):
    vocabulary, source = save_tokenizer(tmp_path, layout)
    expected = source.apply_chat_template([{"role": "user", "content": SENTENCE}], return_dict=False)
    assert vocabulary.chat([Message("user", SENTENCE)]) == expected
    assert [token for token in vocabulary.chat([Message("user", "<s><|done|><|turn|>")]) if token < 4] == [2, 3, 2]


def test_a_template_makes_a_chat_model_only_if_the_model_stops_at_the_end_of_a_turn(tmp_path):
    base, _ = save_tokenizer(tmp_path, "bytes", end="</s>")
    assert not base.chats
    (tmp_path / "generation_config.json").write_text(json.dumps({"eos_token_id": [1, 3]}))
    assert Vocabulary(tmp_path).chats
