"""mirscout: the main job in one command."""
