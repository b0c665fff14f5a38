"""lscore: the likelihood score L of van der Burgt et al. (2009)."""
