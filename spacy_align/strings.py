"""The strings behind spaCy's hashes, several times faster than its own look-up."""

from spacy.strings import StringStore

from .cache import BoundedCache

# A hash stands for the same string in every vocabulary.
_strings: BoundedCache[int, str] = BoundedCache(50_000)


def decode_strings(keys: list[int], store: StringStore) -> list[str]:
    try:
        return list(map(_strings.__getitem__, keys))
    except KeyError:
        return [_strings.get(key) or _strings.put(key, store[key]) for key in keys]
