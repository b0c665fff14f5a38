"""hairpin-rank: our own ranking and cut sites, fitted to the genome at hand."""
