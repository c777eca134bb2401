"""Pictures: the player, its exports and the charts' theme."""
