"""One module per command group. Each imports its heavy libraries inside its commands."""
