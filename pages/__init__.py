"""One thin module per page. A module only defines functions, so importing it shows nothing."""
