"""A seeded generator that, unlike the random module, is stable across Python versions."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Rng:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def next_float(self) -> float:
        self.state = (self.state + 0x9E3779B9) % 2**32
        mixed = (self.state ^ self.state >> 16) * 0x85EBCA6B % 2**32
        mixed = (mixed ^ mixed >> 13) * 0xC2B2AE35 % 2**32
        return (mixed ^ mixed >> 16) / 2**32

    def next_between(self, low: float, high: float) -> float:
        return low + self.next_float() * (high - low)

    def next_index(self, end: int) -> int:
        return int(self.next_float() * end)

    def choose(self, items: Sequence[Item]) -> Item:
        return items[self.next_index(len(items))]
