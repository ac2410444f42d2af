"""Files of pairs to files of results, in constant memory, and resumably."""
