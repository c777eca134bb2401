def hops() -> None:
    """Animate an uncertain network."""
