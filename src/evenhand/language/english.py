"""Tells English from other languages, by script and by the commonest small words."""

import re
from collections.abc import Sequence

_ENGLISH = frozenset(
    """the of and to that it with for his her he she they you we this these those be been are were
    is was has have had will would could should not but from by at on their its our your who what
    which when why how after over says said about into than there out up off new""".split()  # noqa: SIM905
)
# Spanish, Portuguese, French, Italian, German, Dutch, Nordic, Polish, Turkish and Indonesian words
# that are not also English words.
_FOREIGN = frozenset(
    """el la los las de del que y en un una por para con es se su sus al lo como más pero fue está
    o os da das dos não uma com em ao foi são é ele ela le les des du et est une dans pour qui pas
    sur au aux ce cette sont été avec il elle à ne di che della gli non nel sono è dei alla
    der die und ist nicht ein eine einen mit auf für von dem den im zu sich wird auch sind dass
    het een van niet zijn voor op dat te och att är på som av inte og ikke er det til ett
    się nie że jest na w z bir ve bu için ile çok yang dan untuk dengan tidak ini itu""".split()  # noqa: SIM905
)
_PARTICLES = re.compile(r"(?<=\w) (?:(?:de|del|la|van|von|der|da|di|du|el|al) ){1,2}(?=[A-ZÀ-Þ])")
_LAST_LATIN_LETTER = "\u024f"


def is_foreign(words: Sequence[str]) -> bool:
    """Whether a sentence's words, as written, show another language. Doubt counts as English."""
    letters = [
        letter for word in words if not word.isascii() for letter in word if letter.isalpha()
    ]
    size = sum(map(len, words))
    if sum(letter > _LAST_LATIN_LETTER for letter in letters) > size / 2:
        return True
    # Names such as Los Angeles and Ana de la Cruz stand in English text too.
    small = [word for word in _PARTICLES.sub(" ", " ".join(words)).split() if word.islower()]
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(word.lower() in _FOREIGN for word in (*small, *filter(str.istitle, words[:1])))
    accented = sum(not word.replace("’", "").isascii() for word in small)
    return foreign + accented >= 2 and foreign + accented > 2 * english
