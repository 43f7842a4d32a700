"""The small encoder that ships whole, as a ready graph, and so needs no download and no cache."""

from functools import cached_property
from pathlib import Path
from typing import Final

from evenhand.inference.checksums import crc32_of
from evenhand.inference.models import GRAPH_FILE
from evenhand.inference.shipped import ShippedWeights

FAST = "fast"
# One graph must serve every processor, and seven bits cannot overflow on any.
FAST_PRECISION: Final = "int7"


class FastWeights(ShippedWeights):
    """It has no adapter, so its heads record the checksum of its graph."""

    @cached_property
    def adapter_hash(self) -> str:
        try:
            return crc32_of(self.folder / GRAPH_FILE)
        except OSError as error:
            raise self._unreadable(GRAPH_FILE, error) from error

    def verify(self) -> None:
        """Raises a `ModelError` unless the files that a network is loaded from are whole."""
        for name, recorded in self.manifest.get("crc32", {}).items():
            try:
                found = self.adapter_hash if name == GRAPH_FILE else crc32_of(self.folder / name)
                if found != recorded:
                    raise ValueError("it is damaged")
            except (OSError, ValueError) as error:
                raise self._unreadable(name, error) from error


def fast_weights(weights: Path) -> FastWeights:
    """From a folder of weights, or from the package if that folder has none."""
    own = weights / FAST
    return FastWeights(own if own.is_dir() else Path(__file__).with_name("weights") / FAST)
