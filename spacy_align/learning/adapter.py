"""The pretrained encoder from `transformers`, with a low-rank adapter from `peft`."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import peft
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from .graph import OPSET
from .pretrained import Pretrained
from .word_pieces import Pieces

_PARTS = {
    "lora_A.default.weight": "down",
    "lora_B.default.weight": "up",
    "lora_B.default.bias": "bias",
}
# Where the processor has them, products of 16 bits train more than twice as fast.
_HALF = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Encoder(torch.nn.Module):
    """Turns the states of pieces into their vectors, through all layers that are not shared."""

    def __init__(self, base: Pretrained, shared_layers: int, dropout: float) -> None:
        super().__init__()
        self.shared_layers = shared_layers
        self.model = transformers.AutoModel.from_pretrained(
            base.folder,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            attn_implementation="sdpa" if shared_layers else "eager",
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=0.0,
        ).requires_grad_(False)
        self.model.embeddings.word_embeddings = None  # the reader looks them up

    def forward(self, states: Any, types: Any, mask: Any = None) -> Any:
        if self.shared_layers:
            for layer in self.model.encoder.layer[self.shared_layers :]:
                states = layer(states, mask[:, None, None])
            return states
        layers = self.model(
            inputs_embeds=states,
            token_type_ids=types,
            attention_mask=mask,
            output_hidden_states=True,
        ).hidden_states
        # The middle layers know more of words, and the last of the whole.
        return torch.cat([layers[len(layers) // 2], layers[-1]], dim=-1)

    def export(self) -> np.ndarray:
        """Return the bytes of an ONNX graph for one pair, whose weights are named inputs."""
        import onnx

        example = torch.zeros(1, 9, self.model.embeddings.LayerNorm.weight.shape[0])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            torch.onnx.export(
                self.eval(),
                (example, torch.zeros(1, 9, dtype=torch.long)),
                buffer := io.BytesIO(),  # type: ignore[arg-type]
                input_names=["states", "types"],
                output_names=["vectors"],
                dynamic_axes={name: {1: "pieces"} for name in ("states", "types", "vectors")},
                opset_version=OPSET,
                export_params=False,
                do_constant_folding=False,
                dynamo=False,
            )
        model = onnx.load_from_string(buffer.getvalue())
        for value in model.graph.input:
            value.name = value.name.removeprefix("model.")
        for node in model.graph.node:
            node.input[:] = [name.removeprefix("model.") for name in node.input]
        return np.frombuffer(model.SerializeToString(), np.uint8)

    def add_adapter(self, rank: int, frozen: int) -> dict[str, Any]:
        """Add low-rank matrices, and return their parameters by their names in a model file."""
        linear = {
            name: module
            for name, module in self.model.named_modules()
            if isinstance(module, torch.nn.Linear)
            and ".layer." in name
            and int(name.split(".layer.")[1].split(".")[0]) >= max(self.shared_layers, frozen)
        }
        config = peft.LoraConfig(r=rank, lora_alpha=rank, lora_bias=True, target_modules=[*linear])
        peft.inject_adapter_in_model(config, self.model)
        if _HALF:
            for module in linear.values():
                module.bfloat16()
        for name in linear:
            self.model.get_submodule(name).cast_input_dtype_enabled = False
        return {
            f"{name}.{short_name}": self.model.get_parameter(f"{name}.{library_name}")
            for name in linear
            for library_name, short_name in _PARTS.items()
        }

    def padded(self, pairs: Sequence[Pieces], sides: Any) -> list[Any]:
        """Return the vectors of each pair's pieces.

        `sides` is added to a split encoder's states.
        """
        lengths = torch.tensor([len(pair.states) for pair in pairs])
        columns = zip(*(map(torch.from_numpy, pair[:2]) for pair in pairs), strict=True)
        states, types = (pad_sequence(list(column), batch_first=True) for column in columns)
        if sides is not None:
            states = states + torch.nn.functional.one_hot(types, 2).float() @ sides
        self._limit_distances(states.shape[1])
        with torch.autocast("cpu", enabled=_HALF):
            outputs = self(states, types, torch.arange(states.shape[1]) < lengths[:, None])
        return [vectors[:length] for vectors, length in zip(outputs.float(), lengths, strict=True)]

    def _limit_distances(self, length: int) -> None:
        """Keep only the relative distances that a batch has.

        DeBERTa projects all its 512 distances in each layer, where a batch needs a fifth.
        """
        encoder = self.model.encoder
        if getattr(encoder, "relative_attention", False):
            table = type(encoder).get_rel_embedding(encoder)
            middle = len(table) // 2
            span = min(length, middle)
            encoder.get_rel_embedding = lambda: table[middle - span : middle + span]
            for layer in encoder.layer:
                layer.attention.self.pos_ebd_size = span
