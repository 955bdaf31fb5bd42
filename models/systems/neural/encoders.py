"""A pretrained transformer as a layer that gives a vector for each word. A model's file holds all of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers.initialization import no_init_weights

from ....errors import HewalError
from ...model import Arrays, as_array

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
_PIECES = 16  # of one word; the rest of a longer one goes unread
_LONGEST = 254  # subwords in a window: attention costs their square


def configuration(name: str, layers: int | None) -> Any:
    if name.startswith(("/", ".")) and not Path(name).is_dir():
        raise HewalError(f"There is no folder {name} to take the encoder from.")
    with _loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.is_encoder_decoder:
            raise HewalError(f"{name} is an encoder and a decoder: use an encoder alone, such as {DEFAULT_ENCODER}.")
        if (layers or 0) > config.num_hidden_layers:
            raise HewalError(f"The encoder {name} has only {config.num_hidden_layers} layers.")
        config.num_hidden_layers = layers or config.num_hidden_layers
    return config


def download(name: str, layers: int | None) -> tuple[Any, dict[str, Any], Arrays]:
    """The encoder, with the settings and tables that `Encoder` takes. Code that comes with one is never run."""
    config = configuration(name, layers)
    with _loading(name):
        tokeniser = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
        model = transformers.AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False
        )
    tokeniser.no_padding()
    tokeniser.no_truncation()
    kept = {key: value for key, value in config.to_dict().items() if key != "_name_or_path"}
    return model, {"encoder": kept}, {"tokeniser": as_array(tokeniser.to_str())}


@contextmanager
def _loading(name: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()  # it would list the layers that were left out on purpose
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, AttributeError, SafetensorError) as error:
        raise HewalError(f"The encoder {name} can't be loaded: {str(error).strip().splitlines()[0]}") from error


class Encoder(nn.Module):
    def __init__(self, settings: dict[str, Any], tables: Arrays, pretrained: Any = None) -> None:
        super().__init__()
        config = transformers.AutoConfig.for_model(**settings["encoder"])
        with no_init_weights():  # the model's own weights are loaded next
            self.model = pretrained or transformers.AutoModel.from_config(config)
        # Most of a multilingual encoder is other languages' subwords, which Adam would sweep at each step.
        self.model.get_input_embeddings().requires_grad_(False)
        self._tokeniser = Tokenizer.from_str(tables["tokeniser"].tobytes().decode())
        sample = self._tokeniser.encode("a")
        real = np.flatnonzero(np.array(sample.special_tokens_mask) == 0)
        self._opening, self._closing = sample.ids[: real[0]], sample.ids[real[-1] + 1 :]
        self._padding, self.width = config.pad_token_id or 0, config.hidden_size
        self.longest = min(_LONGEST, getattr(config, "max_position_embeddings", 512) - 4)

    def describe(self, words: Sequence[str]) -> Arrays:
        pieces = np.full((len(words), min(_PIECES, self.longest)), -1, np.int32)
        encoded = self._tokeniser.encode_batch_fast([f" {word}" for word in words], add_special_tokens=False)
        for row, each in zip(pieces, encoded, strict=True):
            ids = each.ids[: len(row)] or self._closing[:1] or [0]  # a word that it ignores still needs a place
            row[: len(ids)] = ids
        return {"pieces": pieces, "size": (pieces >= 0).sum(axis=1)}

    def forward(self, words: dict[str, Tensor], ids: Tensor, mask: Tensor) -> Tensor:
        """The vector of each word's first subword."""
        sizes, pieces = words["size"][ids] * mask, words["pieces"][ids]
        ends = sizes.cumsum(1) + len(self._opening)
        places = torch.arange(int(ends.max()) + len(self._closing), device=ids.device)
        inputs = torch.full((len(ids), len(places)), self._padding, dtype=pieces.dtype, device=ids.device)
        inputs[(places >= len(self._opening)) & (places < ends[:, -1:])] = pieces[(pieces >= 0) & mask[..., None]]
        for place, piece in enumerate(self._opening):
            inputs[:, place] = piece
        for place, piece in enumerate(self._closing):
            inputs[places == ends[:, -1:] + place] = piece
        states = self.model(input_ids=inputs.long(), attention_mask=places < ends[:, -1:] + len(self._closing))[0]
        return states[torch.arange(len(ids), device=ids.device)[:, None], (ends - sizes) * mask]
