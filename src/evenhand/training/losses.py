"""The losses that the adapter and the heads share."""

import torch
from torch import Tensor
from torch.nn import functional


def word_loss(logits: Tensor, shares: Tensor, real: Tensor, completeness: Tensor) -> Tensor:
    """Summed over padded sentences: rank a marked word first, and score each word truly.

    The ranking term ignores a sentence's level, so sets that mark one word of several can
    teach order without lowering the scores of words that they left unmarked.
    """
    marked = (shares >= 0.5) & real
    every = logits.masked_fill(~real, -1e4).logsumexp(1)
    ranking = (every - logits.masked_fill(~marked, -1e4).logsumexp(1)) * marked.any(1)
    each = functional.binary_cross_entropy_with_logits(logits, shares, reduction="none") * real
    stray = (functional.softplus(logits) * (real & ~marked)).sum(1)
    level = torch.where(completeness > 0, 0.5 * completeness * each.sum(1), 0.03 * stray)
    return ((1 - 0.7 * completeness) * ranking + level).sum()
