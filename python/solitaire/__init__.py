"""Peg solitaire on the French board, with a solver whose answers are proved.

>>> game = Solitaire()
>>> game.set_configuration([35, 45, 34, 44])
>>> game.apply_jumps(game.generated_sequence_of_jumps([23]))
>>> game.get_configuration()
[23]
"""

from _pegplan._native import LimitReached, Solitaire

__all__ = ["LimitReached", "Solitaire"]
