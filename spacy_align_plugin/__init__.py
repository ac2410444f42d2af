"""The factory, as spaCy finds it through its entry point.

spaCy imports this for every pipeline of every program. So it stands apart from `spacy_align`, whose
import sets extensions, and which is only imported once the component is added.
"""

import sys
from collections.abc import Callable
from typing import Any

from spacy.language import Language

FACTORY = "monolingual_aligner"
DEFAULT_MODEL = "fast"


@Language.factory(
    FACTORY,
    requires=["token.dep", "token.pos", "token.lemma", "token.ent_iob"],
    assigns=["doc._.alignment", "doc._.alignment_probs", "doc._.partner", "token._.aligned"],
    default_config={
        "model": DEFAULT_MODEL,
        "threshold": None,
        "style": "balanced",
        "similarity": None,
        "ppdb": None,
        "resources": True,
        "pipeline_vectors": False,
        "encoder": None,
        "device": None,
        "max_tokens": 150_000,
        "strictness": None,
        "glossary": None,
        "entailment": None,
        "copy_editing": False,
        "scorer": {"@scorers": "spacy_align.AlignmentScorer.v1"},
    },
    default_score_weights={"align_p": 0.0, "align_r": 0.0, "align_f": 1.0},
)
def make_aligner(
    nlp: Language,
    name: str,
    model: Any,
    threshold: float | None,
    style: str,
    similarity: str | None,
    ppdb: str | None,
    resources: bool,
    encoder: str | None,
    device: str | None,
    max_tokens: int,
    scorer: Callable | None,
    pipeline_vectors: bool = False,
    strictness: float | None = None,
    glossary: Any = None,
    entailment: str | None = None,
    copy_editing: bool = False,
) -> Any:
    from spacy_align.aligners import Options
    from spacy_align.files.glossary_file import read_glossary
    from spacy_align.pipeline.component import MonolingualAligner
    from spacy_align.pipeline.model_loader import ModelLoader

    options = Options(threshold, style)
    loader = ModelLoader(
        name,
        nlp.lang,
        model,
        options,
        similarity,
        ppdb,
        resources,
        encoder,
        device,
        pipeline_vectors,
        nlp.vocab,
        glossary,
        read_glossary,
    )
    loader.check_early(nlp.meta)
    return MonolingualAligner(
        nlp,
        name,
        loader,
        max_tokens=max_tokens,
        scorer=scorer,
        strictness=strictness,
        entailment=entailment,
        copy_editing=copy_editing,
    )


if "spacy_align" in sys.modules:  # imported before spaCy, it has not yet set its extensions
    import spacy_align.api  # noqa: F401
