"""The spaCy side: the component with its one path to a result, and the extensions."""
