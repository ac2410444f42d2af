"""`diff`: two versions of a document, their changes, the redline and the page."""
