"""Keeping slurs and obscenities out. It errs towards refusing: a search has thousands of other candidates."""

import re

# Refused anywhere in a word, however they are spelt.
_BY_SOUND = """fuck cunt shit nigg nigr fagg fagot kike whore slut bitch twat wank dildo jizz chink wetback raghead
towelhead beaner darkie darky golliwog jigaboo pickaninn sambo redskin squaw injun tranny shemale retard mongoloid
spaz lesbo bollock blowjob handjob penis vagin porn nazi hitler kaffir polack zipperhead gringo honky gyppo yid
bastard asshol arsehol scrot pussy molest pedophil paedo incest orgasm masturb ejacul sodom bugger douche"""
# Refused anywhere in a word, as they are spelt.
_BY_LETTER = """ass arse anal anus tit cum cock dick prick piss crap turd fart boob clit rape rapis semen sperm smegma
fag dyke homo queer negr niga coon spic gook wop wog dago jap paki kraut abbo gyps gimp tard hooker skank poof pube
coolie chinam halfbreed mulatt honkey whitey kkk sex tosser bimbo cripple midget pikey hymie heeb jew"""

# Not offensive, but they spoil a word unless the meaning asks for them.
_UNPLEASANT = re.compile(
    r"vomit|puke|barf|snot|mucus|phlegm|urin[ae]|fec[ae]|poop|diarr|excre|sewage|scab|scum|maggot|tumor|cancer|lepro"
    r"|herpe|corpse|suicid|abort|genocid|slave|tortur|terroris|bowel|rectu|nipple|breast|erot|nude|\bpus|\bpoo(?![lrd])"
)


def _sound(word: str) -> str:
    for spelt, said in (("ph", "f"), ("c(?!h)|q", "k"), ("y", "i"), ("z", "s"), (r"([^g])\1+", r"\1")):
        word = re.sub(spelt, said, word)
    return word


_LETTERS = re.compile("|".join([*_BY_LETTER.split(), *_BY_SOUND.split()]))
# Short ones would sound like half the language.
_SOUNDS = re.compile(
    "|".join(_sound(word) for word in _BY_SOUND.split() if word not in ("yid", "jizz", "nazi", "spaz"))
)
_WHOLE = re.compile(rf"\b(?:{_LETTERS.pattern})(?:s|es|ed|er|ers|ing|y)?\b", re.IGNORECASE)


def hides_offence(word: str) -> bool:
    return bool(_LETTERS.search(word) or _SOUNDS.search(_sound(word)))


def adds_offence(word: str, *sources: str) -> bool:
    """Whether it spells something offensive that the words it was made from do not."""
    return any(not any(found in source for source in sources) for found in _LETTERS.findall(word))


def is_unpleasant(text: str) -> bool:
    return bool(_UNPLEASANT.search(text))


def offends(text: str) -> bool:
    """For real words and sentences, in which "class" hides nothing."""
    return bool(_WHOLE.search(text))
