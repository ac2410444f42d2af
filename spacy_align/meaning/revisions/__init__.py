"""From links to edits, moves and revisions."""
