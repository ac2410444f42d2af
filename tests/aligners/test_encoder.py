"""The contextual aligner, on a tiny encoder of random weights that needs no download."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import spacy
from conftest import FIXTURES, NAME, ROOT, needs, new_pipeline, pipeline
from samples import DOG, STORY, UNSURE, made_up_gold
from spacy.cli.train import train

from spacy_align import AlignError, align
from spacy_align.aligners.contextual.grid_network import NumpyBackend
from spacy_align.learning.graph import PROJECTIONS
from spacy_align.learning.pretrained import read_pretrained
from spacy_align.text.english import read_parsed

pytestmark = needs("onnxruntime", "onnx", "tokenizers")

MODEL = f"components.{NAME}.model"
SMALL = {
    f"{MODEL}.shared_layers": 1,
    f"{MODEL}.rank": 2,
    f"{MODEL}.features.learner.widths": [8],
    f"{MODEL}.features.second_learner.widths": [8],
    f"initialize.components.{NAME}.similarity_from": "paper",
}
TEXTS = "The lawyer sold a sofa .", "A couch was sold by the attorney ."


def write_encoder(folder, width=16):
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder.mkdir()
    letters = [prefix + c for c in "abcdefghijklmnopqrstuvwxyz." for prefix in ("", "##")]
    vocab = {piece: at for at, piece in enumerate(["[UNK]", "[CLS]", "[SEP]", *letters])}
    tokenizer = Tokenizer(models.WordPiece(vocab, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": width,
        "intermediate_size": width,
        "vocab_size": len(vocab),
        "max_position_embeddings": 24,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "layer_norm_eps": 1e-12,
    }
    (folder / "config.json").write_text(json.dumps(config))
    shapes = {
        f"embeddings.{name}_embeddings.weight": (rows, width)
        for name, rows in (("word", len(vocab)), ("position", 24), ("token_type", 2))
    }
    norms = ["embeddings"] + [
        f"encoder.layer.{n}.{name}" for n in range(2) for name in ("attention.output", "output")
    ]
    for name in (f"encoder.layer.{n}.{name}" for n in range(2) for name in PROJECTIONS):
        shapes |= {f"{name}.weight": (width, width), f"{name}.bias": (width,)}
    random = np.random.RandomState(0)
    weights = {
        name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()
    }
    for name in norms:
        weights |= {
            f"{name}.LayerNorm.weight": np.ones(width, np.float32),
            f"{name}.LayerNorm.bias": np.zeros(width, np.float32),
        }
    save_file(weights, folder / "model.safetensors")
    return folder


@pytest.fixture
def encoder(tmp_path):
    return write_encoder(tmp_path / "encoder")


@needs("torch")
def test_train_on_another_encoder_and_adapt(run, encoder, tmp_path):
    for name, articles in (("plain", True), ("bare", False)):
        (tmp_path / f"{name}.tsv").write_text(made_up_gold(48, articles=articles))
        run("convert", f"{name}.tsv", f"{name}.spacy")
    paths = {"paths.train": "plain.spacy", "paths.dev": "plain.spacy"}
    train(
        ROOT / "configs" / "accurate.cfg",
        "first",
        overrides={**paths, **SMALL, f"{MODEL}.encoder": str(encoder), f"{MODEL}.blend": 0.0}
        | {f"{MODEL}.restart_epochs": 0},
    )
    assert align(spacy.load("first/model-best"), *TEXTS).pairs == [
        (0, 5),
        (1, 6),
        (2, 3),
        (3, 0),
        (4, 1),
        (5, 7),
    ]
    before = align(spacy.load("first/model-best"), *TEXTS).matrix
    train(
        ROOT / "configs" / "adapt.cfg",
        "second",
        overrides={
            "paths.train": "bare.spacy",
            "paths.dev": "bare.spacy",
            "paths.model": "first/model-best",
        },
    )
    after = align(spacy.load("second/model-best"), *TEXTS).matrix
    assert after[0, 5] < before[0, 5] - 0.2 and after[1, 6] > 0.5


@needs("torch")
def test_a_restart_is_averaged_with_what_came_before(monkeypatch):
    from spacy_align.aligners.contextual import fitting

    rounds = []

    def one_round(settings, base, gold, lexicon, start, adapt):
        rounds.append((settings.epochs, settings.learn_rate, start is None, adapt))
        return {"grid/bias": np.float16([len(rounds)]), "graph": np.uint8([7])}

    monkeypatch.setattr(fitting, "_train", one_round)
    bundled = pipeline("accurate").get_pipe(NAME).predictor.aligner
    settings = replace(bundled, epochs=5, learn_rate=0.5, restart_epochs=2, average=True)
    weights = fitting.train(settings, None, [], None, None)
    assert rounds == [(5, 0.5, True, False), (2, 0.25, False, False)]
    assert weights["grid/bias"] == 1.5 and weights["graph"].dtype == np.uint8
    fitting.train(settings, None, [], None, weights)
    assert rounds[2:] == [(5, 0.5, False, True)]  # adapting has no restart


def write_deberta(folder):
    import torch
    from tokenizers import Tokenizer, processors
    from transformers import DebertaV2Config, DebertaV2Model

    tokenizer = Tokenizer.from_file(str(write_encoder(folder) / "tokenizer.json"))
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    sizes = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
    }
    relative = {"relative_attention": True, "position_buckets": 32, "pos_att_type": ["p2c", "c2p"]}
    torch.manual_seed(0)
    config = DebertaV2Config(vocab_size=60, position_biased_input=False, **sizes, **relative)
    DebertaV2Model(config).save_pretrained(folder)
    return folder


@needs("torch", "transformers", "peft")
@pytest.mark.parametrize("shared", [0, 1])
def test_inference_computes_what_training_does(run, tmp_path, shared):
    from spacy_align.aligners.contextual.fitting import TorchModel
    from spacy_align.aligners.contextual.grid_network import log_odds, read_inputs, word_vectors
    from spacy_align.aligners.features import Grid
    from spacy_align.learning.adapter import Encoder

    if shared:
        nlp = pipeline("accurate")
    else:  # another architecture is a change of config
        (tmp_path / "gold.tsv").write_text(made_up_gold(48))
        run("convert", "gold.tsv", "gold.spacy")
        overrides = {"paths.train": "gold.spacy", "paths.dev": "gold.spacy", **SMALL}
        overrides |= {
            f"{MODEL}.shared_layers": 0,
            f"{MODEL}.frozen_layers": 1,
            f"{MODEL}.encoder": str(write_deberta(tmp_path / "own")),
        }
        train(ROOT / "configs" / "large.cfg", "out", overrides=overrides)
        nlp = spacy.load("out/model-best")
        assert {(1, 6), (2, 3), (4, 1)} <= set(align(nlp, *TEXTS).pairs)
    model = nlp.get_pipe(NAME).predictor
    settings, encoder = model.aligner, model.decide.encoder
    grid = Grid([(read_parsed(nlp(a)), read_parsed(nlp(b))) for a, b in STORY[:4]], model.lexicon)
    found = encoder(grid.pairs)
    inputs = read_inputs(grid, settings.stage, found)
    ours = log_odds(NumpyBackend(), model.decide.grid, inputs, *word_vectors(grid, found))
    base = settings.pretrained(model.weights)
    pretrained = Encoder(base, settings.shared_layers, 0.0).eval()
    theirs = TorchModel(pretrained, settings.rank, settings.frozen_layers)
    theirs.load(model.weights)
    difference = ours - theirs(inputs, encoder.read(grid.pairs)).detach().numpy()
    assert abs(difference)[grid.mask].mean() < 0.15  # the rest is 8-bit rounding


def test_a_stored_graph_is_plain_arithmetic(encoder):
    from onnx import helper

    from spacy_align.learning.graph import Graph

    node = helper.make_node("EPContext", [], ["vectors"], domain="com.microsoft")
    model = helper.make_model(helper.make_graph([node], "encoder", [], []))
    with pytest.raises(ValueError, match="not plain arithmetic"):
        Graph(read_pretrained(str(encoder), None), {}, False).fill(model.SerializeToString())


def test_no_cuda_is_an_error():
    import onnxruntime

    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("this build has CUDA")
    with pytest.raises(AlignError, match="could not start CUDA"), pytest.warns(UserWarning):
        align(new_pipeline("accurate", device="gpu"), *DOG)


def test_a_package_requires_the_extra():
    assert "onnxruntime>=1.20" in new_pipeline("accurate").meta["requirements"]
    assert pipeline("fast").meta["requirements"] == ["spacy-align>=0.4.0"]


def test_the_sentence_vector_is_the_pretrained_one():
    nlp = pipeline("accurate")
    by_sentence = nlp.get_pipe(NAME).predictor.decide.encoder.read.encode
    texts = "The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."
    a, b, c = (one.sentence for one in by_sentence([read_parsed(nlp(text)) for text in texts]))
    # The cosines that all-MiniLM-L6-v2's makers publish for these sentences
    assert (a @ b, a @ c) == pytest.approx((0.666, 0.105), abs=0.03)


def test_a_pair_beyond_the_encoders_length_is_aligned_in_full():
    words = [f"zq{at}x{at * 7}kv{at * 13}" for at in range(140)]
    result = align(pipeline("accurate"), [*words, "\ue000", "dog"], ["a", *words, "dog"])
    assert {(0, 1), (139, 140), (141, 141)} <= set(result.pairs)


def test_a_trained_model_of_version_1(encoder):
    expected = json.loads((FIXTURES / "v1" / "expected.json").read_text())["accurate"]
    nlp = new_pipeline(FIXTURES / "v1" / "accurate.model", encoder=str(encoder))
    assert align(nlp, *UNSURE).matrix == pytest.approx(np.array(expected), abs=0.03)


def test_a_wrong_damaged_or_missing_encoder(encoder):
    nlp = new_pipeline("accurate", encoder=str(encoder))
    with pytest.raises(AlignError, match="not the one that this model was trained on"):
        align(nlp, *DOG)
    (encoder / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(AlignError, match=r"is damaged.*Copy"):
        align(nlp, *DOG)
    (encoder / "tokenizer.json").unlink()
    with pytest.raises(AlignError, match=r"tokenizer\.json is missing"):
        align(nlp, *DOG)


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(AlignError, match='pip install "onnxruntime>='):
        read_pretrained("any/name", None)


def test_offline(tmp_path):
    align(pipeline("accurate"), *DOG)
    command = [sys.executable, "-m", "spacy_align", "show", *DOG, "--model", "accurate"]
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    assert "mailman" in subprocess.check_output(command, env=offline, text=True)
    fresh = subprocess.run(
        command, env={**offline, "HF_HUB_CACHE": str(tmp_path)}, capture_output=True, text=True
    )
    assert fresh.returncode == 1 and "Connect to the network once" in fresh.stderr
