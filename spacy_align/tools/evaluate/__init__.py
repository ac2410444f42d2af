"""Score models and link files against gold."""
