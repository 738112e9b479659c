"""The second opinion, for the failures that no signature names.

`resemblance` says what one is like, and needs no training. `training` needs scikit-learn and learns from operators'
corrections. What it gives is plain data, which `model` applies without it.
"""
