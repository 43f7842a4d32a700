"""What later parts are told of earlier ones, word by word. Training uses the same cues."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.arguments.words import Word
from evenhand.inference.runtime import Floats
from evenhand.text.span import Span

Mask = NDArray[np.bool_]

PROPERTY_CUES = 4
ECHO_CUES = 3
_STEM = 5


def mask_of(words: Sequence[Word], spans: Sequence[Span]) -> Mask:
    return np.array([any(s.start < w.end and w.start < s.end for s in spans) for w in words], bool)


def property_cues(pinned: Mask) -> Floats:
    """Whether each word is in the property, and how near before or after it."""
    cues = np.zeros((len(pinned), PROPERTY_CUES), np.float32)
    if (inside := np.flatnonzero(pinned)).size:
        at = np.arange(len(pinned))
        before, after = inside[0] - at, at - inside[-1]
        cues[:, 0] = pinned
        cues[:, 1] = (before > 0) * 0.5 ** (np.abs(before) / 2)
        cues[:, 2] = (before > 0) * 0.5 ** (np.abs(before) / 8)
        cues[:, 3] = (after > 0) * 0.5 ** (np.abs(after) / 4)
    return cues


def echo_cues(words: Sequence[Word], justification: Mask, conclusion: Mask) -> Floats:
    """Which premise each word is in, and whether the other premise has a word like it."""
    stems = [word.form.strip().lower()[:_STEM] for word in words]
    cues = np.zeros((len(words), ECHO_CUES), np.float32)
    cues[:, 0], cues[:, 1] = justification, conclusion
    for own, other in ((justification, conclusion), (conclusion, justification)):
        said = {stems[at] for at in np.flatnonzero(other) if len(stems[at]) > 3}
        cues[own, 2] = [stems[at] in said for at in np.flatnonzero(own)]
    return cues
