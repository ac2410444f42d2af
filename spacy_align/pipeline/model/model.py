"""From pairs of Docs to all that is stored about them."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...aligners import (
    SURE,
    Aligner,
    Cells,
    Decision,
    Gold,
    Options,
    similarity,  # noqa: F401 - registers the scorers
)
from ...aligners.concepts import JoinedConcepts, linking_concepts
from ...aligners.documents import long_texts
from ...aligners.documents.long_texts import WHOLE, LongTextSettings, by_sentences, is_short
from ...aligners.documents.passages import PairingWeights, current_pairing
from ...aligners.features import Grid
from ...aligners.grid_batches import batches
from ...aligners.joining import Joined, joining
from ...aligners.prediction import Pair, Predict, Prediction, WordPair, longer_first, symmetric
from ...aligners.protocol import Fitted
from ...aligners.repairs import SPELT_OUT, repaired, with_acronyms
from ...aligners.similarity.calibrating import SimilarityScorer
from ...aligners.similarity.papers import Evidence
from ...errors import AlignError
from ...learning import Weights, within
from ...meaning.judge.settings import JUDGE_VERSION, Calibration, Judge
from ...registry import look_up, rebuild, scorers
from ...text import Sentence
from ...text.english import Lexicon, read_parsed, read_unparsed
from ...text.english.annotating import with_stop_list
from ...text.english.glossary import Glossary, TermFinder
from ...text.reading import PARSE, read_any_language
from .feature_columns import with_columns

ANY_LANGUAGE = ("xx",)  # spaCy's code for it
# The digest of cross-encoder/nli-deberta-v3-small
_ENTAILING = "84bcfed38e0fcfdfaa61b25570f222b70be84b19f601a5b5cf40a72550c36e39"


@dataclass(frozen=True, eq=False)
class Model:
    """An aligner's settings and weights, with all else that decides a result."""

    name: str
    settings: Any  # the aligner's config block, as it stood when the model was trained
    weights: Weights = field(default_factory=dict)
    lexicon: Lexicon = field(default_factory=Lexicon)
    scorers: Sequence[SimilarityScorer] = (SimilarityScorer("spacy_align.ProbabilitySum.v1"),)
    languages: Sequence[str] = ("en",)
    annotations: Sequence[str] = PARSE  # that a Doc must have; with none, words are looked up
    join_words: bool = False  # a number of several words, or a word in pieces, is aligned as one
    calibration: Calibration | None = None  # of `same_meaning` and `support`, to a user's labels
    judge_version: int = JUDGE_VERSION
    calibrated_to: int = JUDGE_VERSION  # the judge that `calibration` was fitted to
    pairing: PairingWeights = field(default_factory=current_pairing)  # of sentences
    repairs: bool = False  # the rules of `aligners.repairs`, and sentence breaks at stray capitals
    stop_list: bool = False  # function words are those of the papers' list, and not by their tags
    glossary: Glossary = field(default_factory=Glossary)
    acronyms: bool = False  # are linked with all their words, by rule

    @cached_property
    def aligner(self) -> Aligner:
        return rebuild(self.settings)

    @cached_property
    def decide(self) -> Fitted:
        return self.aligner.build(self.weights)

    @cached_property
    def term_finder(self) -> TermFinder | None:
        return TermFinder(self.glossary.rows, self.is_english) if self.glossary.rows else None

    @property
    def entails(self) -> bool:
        """Whether its encoder is the one whose entailment the bundled fits weigh."""
        return "graph" in self.weights and self.weights["digest"].tobytes().hex() == _ENTAILING

    @property
    def judge(self) -> Judge:
        return Judge(self.judge_version, self.calibration, self.calibrated_to, self.entails)

    @cached_property
    def for_support(self) -> "Model":
        """The model whose links `support` reads. `large` saves its time for the claims."""
        if not self.entails:
            return self
        weights = within(self.weights, "features")
        scorers = [scorer for scorer in self.scorers if "Encoder" not in scorer.scorer]
        return replace(self, settings=self.settings["features"], weights=weights, scorers=scorers)

    @property
    def is_english(self) -> bool:
        """Any other model takes every language."""
        return tuple(self.languages) != ANY_LANGUAGE

    @property
    def scorer(self) -> SimilarityScorer:
        """The one in use."""
        return self.scorers[0]

    @cached_property
    def checksum(self) -> str:
        """Tells apart two models of one name."""
        parts = [_decisive(self.settings), asdict(self.scorer), *filter(None, [self.calibration])]
        # A setting counts only where it is on, since stored Docs name their model by this sum.
        settings = [
            (self.pairing, self.repairs),
            ("stop list", self.stop_list),
            ("acronyms", self.acronyms),
        ]
        parts += [part for part, is_on in settings if is_on]
        if self.glossary.rows:
            parts.append(self.glossary.checksum)
        data = json.dumps(parts, sort_keys=True)
        total = zlib.crc32(data.encode(), self.join_words)
        for name in sorted(self.weights):
            total = zlib.crc32(self.weights[name].tobytes(), total)
        return f"{total:08x}"

    def __getstate__(self) -> Mapping[str, Any]:
        cached = "decide", "for_support", "term_finder"
        return {name: value for name, value in vars(self).items() if name not in cached}

    def check(self, options: Options, language: str | None) -> None:
        if self.is_english and language != "en":
            raise AlignError(
                f"The model `{self.name or 'to be trained'}` aligns English, and the pipeline's "
                f"language is {language!r}. Use the model `multilingual`, or start from an "
                "English pipeline: spacy.load('en_core_web_sm')."
            )
        if options.threshold is not None and not self.aligner.has_probabilities:
            raise AlignError(
                f"The model `{self.name}` has no probabilities, so `threshold` does not apply. "
                "Leave it unset, or choose another model."
            )
        if options.style not in self.aligner.styles:
            raise AlignError(
                f"The model `{self.name}` has no style {options.style!r}. Use "
                f"{' or '.join(self.aligner.styles)}, or choose another model."
            )

    def read(self, doc: Doc) -> Sentence:
        if not self.is_english:
            return read_any_language(doc)
        words = read_parsed(doc) if self.annotations else read_unparsed(doc, self.lexicon.tables)
        return with_stop_list(words) if self.stop_list else words

    def predict(self, pairs: Sequence[Pair], options: Options) -> list[Prediction]:
        predict = self._either_way(by_sentences(self._for_short(options), self._long_texts))
        predict = joining(predict) if self.join_words else predict
        return linking_concepts(predict, self.term_finder)(pairs)

    def explain(self, words: WordPair, options: Options) -> dict[str, float]:
        """Return the log-odds that each group of evidence adds to the link of two words."""
        for joined in self._joinings(Pair(words.source, words.target)):
            words = WordPair(*joined.pair, joined.word(0, words.i), joined.word(1, words.j))
        source, target, i, j = self._ordered(words)
        pair = Pair(source, target)
        if not is_short(*pair):
            predict = self._for_short(options)
            block = long_texts.deciding_block(pair, i, j, predict, self._long_texts)
            if block is None:
                return {}
            within = block.rows.tolist().index(i), block.columns.tolist().index(j)
            source, target, i, j = self._ordered(WordPair(*block.cut(pair), *within))
        grid = Grid([(source, target)], self.lexicon)
        return self.decide.explain(grid, options, i * len(target) + j)

    def fitted(self, gold: Sequence[Gold], name: str, adapt: bool) -> "Model":
        """Train a model of the same kind, anew or, with `adapt`, from this one's weights."""
        model = replace(self, name=name, settings=with_columns(self.settings, self.lexicon, {}))
        ordered = [self._ordered(pair) for pair in gold if len(pair.source) and len(pair.target)]
        weights = model.aligner.fit(ordered, self.lexicon, self.weights if adapt else None)
        return replace(model, weights=weights)

    def with_scorer(self, scorer: SimilarityScorer | str) -> "Model":
        """The same model, scoring similarity with another fit or another registered scorer."""
        if isinstance(scorer, str):
            look_up(scorers, scorer)
            scorer = next((s for s in self.scorers if s.scorer == scorer), SimilarityScorer(scorer))
        others = (other for other in self.scorers if other.scorer != scorer.scorer)
        return replace(self, scorers=(scorer, *others))

    def with_calibration(self, fits: Calibration) -> "Model":
        """Add these fits. Those that it has are kept if they were made for the same judge."""
        kept = self.calibration if self.calibrated_to == self.judge_version else None
        calibration = {**(kept or {}), **fits}
        return replace(self, calibration=calibration, calibrated_to=self.judge_version)

    def refitted(self, pairs: Sequence[Pair], labels: np.ndarray, options: Options) -> "Model":
        """Fit `is_paraphrase` to boolean labels, or `similarity` to ratings from 0 to 1."""
        if not all(is_short(*pair) for pair in pairs):
            raise AlignError(
                f"Pair {[is_short(*pair) for pair in pairs].index(False) + 1} has a side of over "
                f"{WHOLE} words, and scores are fitted on sentence pairs. Remove or split it."
            )
        (evidence,) = self.evidence([self.scorer], pairs, options)
        fit = self.scorer.fit_paraphrase if labels.dtype == bool else self.scorer.fit_similarity
        return self.with_scorer(fit(evidence, labels))

    def evidence(
        self, scorers: Sequence[SimilarityScorer], pairs: Sequence[Pair], options: Options
    ) -> list[Evidence]:
        """Return what each scorer finds in short pairs."""
        order, by_batch = [], []
        pairs = [self._joinings(pair)[-1].pair for pair in pairs]
        for batch, grid, decision in self._decisions(list(map(self._ordered, pairs)), options):
            order += batch
            by_batch.append([scorer.evidence(grid, decision) for scorer in scorers])
        back = np.argsort(order)
        return [
            {name: np.concatenate([part[name] for part in parts])[back] for name in parts[0]}
            for parts in zip(*by_batch, strict=True)
        ]

    def _joinings(self, pair: Pair) -> list[Joined]:
        """List the steps by which `predict` joins a pair's words."""
        concepts = JoinedConcepts(pair, self.term_finder)
        return [concepts, Joined(concepts.pair)] if self.join_words else [concepts]

    @property
    def _long_texts(self) -> LongTextSettings:
        tables = self.lexicon.tables if self.is_english else None
        return LongTextSettings(tables, self.pairing, self.repairs)

    def _ordered(self, pair: Any) -> Any:
        return longer_first(pair) if self.aligner.symmetric else pair

    def _either_way(self, predict: Predict) -> Predict:
        return symmetric(predict) if self.aligner.symmetric else predict

    def _for_short(self, options: Options) -> Predict:
        return self._either_way(partial(self._predict_short, options=options))

    def _decisions(
        self, pairs: Sequence[Pair], options: Options
    ) -> Iterator[tuple[list[int], Grid, Decision]]:
        """Yield for each batch the indices of its pairs, their grid, and its links."""
        for batch in batches(pairs):
            grid = Grid([pairs[i] for i in batch], self.lexicon)
            yield batch, grid, self.decide(grid, options)

    def _predict_short(self, pairs: Sequence[Pair], options: Options) -> list[Prediction]:
        predictions = {i: p for i, pair in enumerate(pairs) if (p := _obvious(*pair)) is not None}
        rest = [i for i in range(len(pairs)) if i not in predictions]
        for batch, grid, decision in self._decisions([pairs[i] for i in rest], options):
            verdicts = self.scorer.verdicts(self.scorer.evidence(grid, decision))
            for row, cells, verdict in zip(batch, decision.cells(), verdicts, strict=True):
                if self.repairs:
                    cells = repaired(pairs[rest[row]], cells, self.is_english)
                if self.acronyms and (options.threshold or 0) <= SPELT_OUT:
                    cells = with_acronyms(pairs[rest[row]], cells)
                predictions[rest[row]] = Prediction(cells, *verdict)
        return [predictions[i] for i in range(len(pairs))]


def _decisive(settings: Any) -> Any:
    """Drop the settings that make no other model: the encoder's place, and the columns' names."""
    if not isinstance(settings, dict):
        return settings
    idle = "encoder", "device", "columns"
    return {name: _decisive(value) for name, value in settings.items() if name not in idle}


def _obvious(source: Sentence, target: Sentence) -> Prediction | None:
    """Return the answer for two texts with the same words, and for an empty one."""
    same = source.forms == target.forms
    if not same and len(source) and len(target):
        return None
    words = np.arange(len(source) if same else 0)
    kinds, origins = np.full(len(words), SURE, np.int8), np.full(len(words), "same text", object)
    return Prediction(Cells(words, words, np.ones(len(words)), kinds, origins), float(same), same)
