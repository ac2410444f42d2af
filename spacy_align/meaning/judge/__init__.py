"""From links to differences, relations and the verdict."""
