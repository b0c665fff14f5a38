"""hairpin-find: from a genome to candidate stem-loops."""
