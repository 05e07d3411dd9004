"""The compiled code behind `pegplan` and `solitaire`.

It is a package of its own so that neither needs the other: `solitaire` then imports in a fraction
of a millisecond, and `pegplan` works beside a script that is called `solitaire.py`.
"""
