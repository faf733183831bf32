import io

import numpy as np
import pytest
from PIL import Image

from tests.coiner.conftest import GUILT, picture
from treadle.sdk.errors import Refused
from treadle_coiner.science import english
from treadle_coiner.science.decency import hides_offence, offends
from treadle_coiner.science.dictionary import Dictionary
from treadle_coiner.science.guessability import chance
from treadle_coiner.science.meanings import Term, read_meaning
from treadle_coiner.science.parts_of_speech import part_of
from treadle_coiner.science.pictures import reduced
from treadle_coiner.science.pool import Pool, Proposal, Reader
from treadle_coiner.science.pronunciation import ipa, transcribe
from treadle_coiner.science.requests import Controls, Piece
from treadle_coiner.science.rules import Rules
from treadle_coiner.science.spelling import oddness


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("humans - beasts", [("humans", 1), ("beasts", -1)]),
        ("2*joy+0.5 × mild fear − shame", [("joy", 2), ("mild fear", 0.5), ("shame", -1)]),
        ("  self-doubt\n", [("self-doubt", 1)]),
        ("a feeling - like rain on a roof", [("a feeling - like rain on a roof", 1)]),
        ("hating C++", [("hating C++", 1)]),
    ],
)
def test_a_meaning_is_a_phrase_or_a_sum(text, terms):
    meaning = read_meaning(text)
    assert meaning.terms == tuple(Term(*term) for term in terms) == read_meaning(str(meaning)).terms


@pytest.mark.parametrize(
    ("text", "kind", "terms"),
    [
        ("humans-beasts", "arithmetic", [("humans", 1), ("beasts", -1)]),
        ("self-doubt -fear of the deep sea", "arithmetic", [("self-doubt", 1), ("fear of the deep sea", -1)]),
        ("- 2*joy + fear", "arithmetic", [("joy", -2), ("fear", 1)]),
        ("humans - beasts", "phrase", [("humans - beasts", 1)]),
        ("Café + ice cream", "words", [("Café", 1), ("ice cream", 1)]),
    ],
)
def test_a_kind_settles_the_reading(text, kind, terms):
    assert read_meaning(text, kind).terms == tuple(Term(*term) for term in terms)


@pytest.mark.parametrize(
    ("text", "message"), [("", "empty"), (" \n", "empty"), ("so " * 200, "limit is 400"), ("🙂 123", "no words")]
)
def test_unusable_meanings_are_refused(text, message):
    with pytest.raises(Refused, match=message):
        read_meaning(text)


@pytest.mark.parametrize(
    "word",
    [
        *("library", "libraries", "tabled", "affectivity", "chicago", "phenomena"),  # exist
        *("bookance", "guiltism", "unreadery", "ownitude"),  # the meaning's own words
        *("remorce", "remrose", "remorsse", "remorces"),  # typos
        *("phuckle", "shyttery", "snigglet", "tomeslut"),
        *("tomeish", "tome", "tomelectuality"),  # banned, short and long
    ],
)
def test_the_rules_refuse(word):
    rules = Rules(Controls(banned=("-ISH",)), read_meaning(GUILT).own_words, ["remorse"])
    assert not rules.allows(word)
    assert rules.allows("remorsance")


@pytest.mark.parametrize(
    ("own", "word"),
    [
        ("forgetting", "forgotalk"),
        ("mice", "mousance"),
        ("sang", "singitude"),
        ("love", "lovingery"),
        ("pride", "proudiness"),
        ("anger", "angrytude"),
        ("grey", "grayitude"),
    ],
)
def test_another_form_is_the_meanings_own_word(own, word):
    assert Rules(Controls(), ["other"], []).allows(word) and not Rules(Controls(), [own], []).allows(word)


def test_a_real_word_with_one_wrong_letter_is_a_misspelling():
    assert all(map(english.is_misspelt, ["hungryness", "enviousiness", "remorsful"]))
    assert not any(map(english.is_misspelt, ["resonous", "complisive", "remorsance"]))


def test_the_leaders_are_no_typos_and_share_no_piece():
    fits = {"hungryness": 0.9, "melancholly": 0.9, "melanch": 0.9, "famishance": 0.8, "famitude": 0.7, "cravance": 0.5}
    vectors = np.array([[1, 0], *[[0, 1]] * 20], np.float32)
    dictionary, controls = Dictionary(["melancholy", *english.words()[:20]], vectors), Controls(strangeness=1)
    reader = Reader(lambda words: np.array([[1, 0]] * len(words)), vectors[0], vectors[1:])
    pool = Pool(reader, dictionary, None, controls, Rules(controls, [], []))
    pool.score([Proposal(word, (Piece(word[:4]), Piece(word[4:])), 10 * fit) for word, fit in fits.items()])
    assert [each.word for each in pool.leaders(2)] == ["famishance", "cravance"]


def test_opposites_are_avoided_unless_the_meaning_denies_something():
    assert "warm" in read_meaning("brittle and cold").opposites
    assert not any(read_meaning(text).opposites for text in ("never cold", "it isn’t cold", "drink - cold"))


def test_decency_looks_inside_coined_words_only():
    assert hides_offence("classitude") and not hides_offence("complisive")
    assert offends("What an Ass.") and not offends("The class passed.")


def test_the_essays_words_read_as_english():
    assert oddness(["resonous", "complisive", "swering"]).max() < oddness(["lyricsrganby", "xkqzt"]).min()
    assert [part_of(word) for word in ("resonous", "regretify", "tomance")] == ["adjective", "verb", "noun"]
    assert [part_of("irritharsh", "harsh"), part_of("gloomtable", "table")] == ["adjective", "noun"]
    assert english.is_glued("homeweb") and not english.is_glued("resonous")


def test_pronunciation():
    assert ipa("extreme about") == "ɛkˈstɹim əˈbaʊt"
    assert ipa("complisive", [Piece("compli", "compliment"), Piece("ive")]) == "kəmˈplɪsɪv"  # As in the essay.
    assert ipa("blorfation").endswith("ˈfeɪʃən")
    assert ipa("homeache", [Piece("home", "home"), Piece("ache", "ache")]) == "ˈhoʊˌmeɪk"
    assert transcribe(["S", "IH0", "NG", "IY1"]) == "sɪŋˈi"
    assert all(ipa(word).count("ˈ") == 1 for word in ("bambooged", "irritharsh", "peachbroad", "awkende"))


def test_the_chance_of_a_guess_is_the_posterior_over_lineups():
    assert chance(10, [10, 10, 10]) == pytest.approx(1 / 4)
    assert chance(2000, [2001, 2001, 2001, 2000]) == pytest.approx((1 / 2.5 + 3 / 3) / 4)


def test_a_picture_is_made_small_upright_and_opaque():
    (exif := Image.Exif())[0x0112] = 6
    turned = Image.open(io.BytesIO(reduced(picture(size=(2000, 1000), kind="JPEG", exif=exif))))
    assert (turned.size, dict(turned.getexif())) == ((256, 512), {})
    assert Image.open(io.BytesIO(reduced(picture((0, 0, 0, 0), mode="RGBA")))).getpixel((0, 0)) == (255, 255, 255)


def test_broken_and_enormous_pictures_are_refused():
    for upload, message in [
        (b"", "damaged"),
        (b"<svg/>", "damaged"),
        (picture(size=(600, 600))[:200], "damaged"),
        (picture(0, (9000, 9000), mode="1"), "million pixels"),
        (picture(0, (20000, 10000), mode="1"), "million pixels"),
        (bytes(21 * 2**20), "20 MB"),
    ]:
        with pytest.raises(Refused, match=message):
            reduced(upload)
