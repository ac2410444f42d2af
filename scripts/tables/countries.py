"""The names of each country, and of its people."""

import json
from importlib.resources import files

from spacy_align.text.spelling import bare, normalise

from .wordnet import WordNet

# Instances of these WordNet synsets, and of the synsets directly below, are countries.
COUNTRY = ["country", "state", "land"]
INHABITANT = 19  # noun.person, plus one


def _spell(name: str) -> str:
    return " ".join(bare(word) for word in normalise(name).split())


def _from_countryinfo() -> list[dict[str, list[str]]]:
    countries = []
    for path in sorted((files("countryinfo") / "data").iterdir(), key=lambda path: path.name):
        if path.name.endswith(".json"):
            info = json.loads(path.read_text(encoding="utf-8"))
            # Codes such as IN and CAN are ordinary words far more often.
            others = [n for n in info.get("altSpellings") or [] if n.isascii() and not n.isupper()]
            if info.get("name"):
                people = (info.get("demonym") or "").replace("/", ",").split(",")
                countries.append(
                    {
                        "names": [_spell(name) for name in [info["name"], *others]],
                        "people": [_spell(name) for name in people if name.strip()],
                    }
                )
    return countries


def country_table(wordnet: WordNet) -> list[dict[str, list[str]]]:
    countries = _from_countryinfo()
    by_name = {name: country for country in countries[::-1] for name in country["names"]}
    roots = {name for name, synset in wordnet.synsets.items() if synset.words == COUNTRY}
    kinds = roots | {
        name for name in wordnet.synsets if roots.intersection(wordnet.hypernyms(name))
    }
    by_synset = {}
    for name, synset in wordnet.synsets.items():
        if any(symbol == "@i" and to in kinds for symbol, to, _, _ in synset.pointers):
            names = [_spell(word) for word in synset.words]
            country = next((by_name[n] for n in names if n in by_name), None)
            if country is None:
                countries.append(country := {"names": [], "people": []})
            country["names"] += names
            by_synset[name] = country
    for name, synset in wordnet.synsets.items():
        for symbol, to, _, _ in synset.pointers:
            adjective = symbol == "\\" and name.startswith("a")
            inhabitant = symbol == "#m" and synset.category + 1 == INHABITANT
            if to in by_synset and (adjective or inhabitant) and "-" not in synset.words[0]:
                by_synset[to]["people"].append(_spell(synset.words[0]))
    return [
        {key: sorted(set(names) - {""}) for key, names in country.items()} for country in countries
    ]
