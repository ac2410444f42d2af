"""`project`: labelled files, and carrying their labels onto paraphrases."""
