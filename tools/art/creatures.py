"""The coats of creatures. They are grey, and each box of a model tints them."""

from art import palette as p
from art.canvas import Canvas


def draw_tiles() -> dict[str, Canvas]:
    fleece = Canvas(seed=4).fill_noise(p.COAT, "3445", 2, 2)
    return {
        "fur": Canvas(seed=2).fill_noise(p.COAT, "234445", 1, 2),
        "fleece": fleece.scatter(13, p.COAT, "55. 5.2 .21", ".55 2.5 12."),
    }
