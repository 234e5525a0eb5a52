"""The engine, which searches and reviews in this process."""

from ._native import Engine, Limit, PlayResult, Review, ReviewedMove, Score

__all__ = ["Engine", "Limit", "PlayResult", "Review", "ReviewedMove", "Score"]
