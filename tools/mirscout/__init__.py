"""Find microRNA genes in a genome from sequence alone."""

__version__ = "0.1.0"
