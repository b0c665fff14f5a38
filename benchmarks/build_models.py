"""Rebuild every shipped model."""

import lscore_models
import maturebayes_models
import rank_models

if __name__ == "__main__":
    lscore_models.main()
    maturebayes_models.main()
    rank_models.main()
