"""The parts of the link prediction page."""
