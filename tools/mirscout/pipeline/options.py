"""The default cut-off of the short list."""

DEFAULT_MIN_SCORE = 2.5
DEFAULT_TOP = 1000
