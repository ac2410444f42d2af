"""Gold links for fitting, made-up pairs, and the checks and scores of `spacy train`."""
