"""maturebayes: the mature miRNA in a precursor, by the classifier of Gkirtzou et al. (2010)."""
