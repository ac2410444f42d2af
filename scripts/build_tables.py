"""Make the tables of words. `build.py` runs this.

Needs the `tables` extra, en_core_web_lg, WordNet 3.0 (Debian: wordnet-base) and the data folder.
"""

import json
from pathlib import Path

import numpy as np
from corpora import PPDB, Corpora
from tables.annotations import annotation_table
from tables.countries import country_table
from tables.senses import sense_table
from tables.word_similarity import fit_word_similarity
from tables.wordnet import WordNet, relation_table
from tables.words import word_tables

from spacy_align.text.english.tables import DATA, load_tables


def build_tables(corpora: Corpora, wordnet_folder: Path) -> None:
    wordnet = WordNet(wordnet_folder)
    write_first_tables(wordnet, corpora.folder)
    texts = dict.fromkeys(text for pair in corpora.unlabelled() for text in pair)
    first = load_tables(1)
    np.savez_compressed(DATA / "annotations.npz", **annotation_table(first.words, texts, wordnet))
    senses = sense_table(first.words, len(first.packed_vectors), wordnet)
    np.savez_compressed(DATA / "senses.npz", **senses)


def write_first_tables(wordnet: WordNet, data: Path) -> None:
    words, arrays, vectors = word_tables(wordnet.first_sense)
    ids = {word: index for index, word in enumerate(words)}
    np.savez_compressed(DATA / "words.npz", **arrays)
    np.savez(DATA / "vectors.npz", vectors=vectors)
    np.savez_compressed(DATA / "wordnet.npz", **relation_table(wordnet, ids, len(vectors)))
    countries = ",\n".join(json.dumps(country) for country in country_table(wordnet))
    (DATA / "countries.json").write_text(f"[\n{countries}\n]\n")
    fits = fit_word_similarity(data / "wordsim", data / PPDB)
    (DATA / "word_similarity.json").write_text(json.dumps(fits, indent=2) + "\n")
