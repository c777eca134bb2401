"""The computations behind every page, with no user interface."""
