"""What an experiment found, and the bounds that its law sets."""

import math
from dataclasses import dataclass

# Chance alone puts one figure in 16,000 further than this from its mean.
DEVIATIONS = 4


@dataclass(frozen=True)
class Figure:
    """The law allows `low` to `high`. One run also scatters, with the standard deviation `scatter`."""

    what: str
    value: float
    low: float = -math.inf
    high: float = math.inf
    scatter: float = 0

    @property
    def bounds(self) -> tuple[float, float]:
        return self.low - DEVIATIONS * self.scatter, self.high + DEVIATIONS * self.scatter

    @property
    def holds(self) -> bool:
        low, high = self.bounds
        return low <= self.value <= high

    def __str__(self) -> str:
        low, high = self.bounds
        limits = [
            f"{word} {bound:.4g}" for word, bound in (("from", low), ("up to", high)) if math.isfinite(bound)
        ]
        return f"{'' if self.holds else 'MISSED '}{self.what}: {self.value:.4g} (allowed: {' '.join(limits)})"


@dataclass(frozen=True)
class Findings:
    figures: list[Figure]
    drawing: str  # As SVG.
