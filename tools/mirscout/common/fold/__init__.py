"""RNA folding in vector registers, with the energy model of ViennaRNA."""
