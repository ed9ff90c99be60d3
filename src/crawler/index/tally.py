"""Counts what one run of indexing did."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    noun: str
    indexed: int = 0
    dropped: int = 0
    left_out: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        sentences = [f"Indexed {self.indexed:,} {self.noun}{'' if self.indexed == 1 else 's'}."]
        if self.dropped:
            sentences.append(f"Dropped {self.dropped:,} from the index.")
        if reasons := [f"{why} ({count:,})" for why, count in self.left_out.most_common() if count]:
            sentences.append(f"Left out {self.left_out.total():,}: {', '.join(reasons)}.")
        return " ".join(sentences)
