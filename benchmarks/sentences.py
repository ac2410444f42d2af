"""F1 of `result.sentences` on two translations of Aesop, by five-fold cross-validation."""

from setting import arguments, percent, table  # isort: skip

from dataclasses import replace

from build_sentences import examples, fit, gold_pairs, parsed

from spacy_align import align_pairs
from spacy_align.aligners.link_scores import count_links, micro
from spacy_align.pipeline.component import find_aligner
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.model import load_model

FOLDS = 5


def main() -> None:
    args = arguments(__doc__, "fast").parse_args()
    stories = args.corpora.stories()
    docs, rows = parsed(stories), []
    every = examples(load_model("fast"), stories, docs)
    fits = [fit([x for at, x in enumerate(every) if at % FOLDS != fold]) for fold in range(FOLDS)]
    for model in args.models:
        nlp, found, gold = load_pipeline(model=model), [], []
        aligner = find_aligner(nlp)
        for fold, weights in enumerate(fits):
            aligner.predictor = replace(aligner.predictor, pairing=weights)
            results = list(align_pairs(nlp, docs[fold::FOLDS]))
            for story, result in zip(stories[fold::FOLDS], results, strict=True):
                found.append({p for both in result.sentences for p in gold_pairs(story, *both)})
                gold.append(story.links)
        rows.append([model, *map(percent, micro(count_links(found, gold))[:3])])
    table("Sentences", ["", "Precision", "Recall", "F1"], rows)


if __name__ == "__main__":
    main()
