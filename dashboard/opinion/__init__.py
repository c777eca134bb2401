"""The parts of the opinions page."""
