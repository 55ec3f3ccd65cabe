"""Moondream 2's four skills: caption, query, detect and point."""

import math
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from sk_vision_worker.answers import Answer, Place, RawImage, ended, open_image, room_for_answer
from sk_vision_worker.call import Call
from sk_vision_worker.hardware import best_device
from sk_vision_worker.moondream.decoder import CONTEXT, PREFIX, Decoder
from sk_vision_worker.moondream.layout import COORDINATE_BINS
from sk_vision_worker.moondream.sight import embed_image
from sk_vision_worker.moondream.weights import Weights

# The same token starts the sequence and ends an answer.
END = 0
ANSWER = 3
PROMPTS = {
    "caption": ([1, 32708, 2, 6382], [ANSWER]),
    "query": ([1, 15381, 2], [ANSWER, ANSWER]),
    "detect": ([1, 7235, 476, 2], [ANSWER]),
    "point": ([1, 2581, 2], [ANSWER]),
}
MOST_PLACES = 50
T = TypeVar("T")


class Network:
    def __init__(self, files: str) -> None:
        """`files` names the checkpoint and the tokenizer, on a line each."""
        checkpoint, tokenizer = files.split("\n")
        self.device = best_device()
        self.weights = Weights(Path(checkpoint), self.device)
        self.tokenizer = Tokenizer.from_file(tokenizer)
        self.decoder = Decoder(self.weights)
        self.current_state: str | None = None

    def look(self, call: Call, image: RawImage, state: str) -> None:
        """Fills the prefix from memory, from the file `state`, or from the picture."""
        decoder = self.decoder
        if state != self.current_state:
            self.current_state = None
            if not self.restore(state):
                decoder.filled = 0
                prefix = torch.cat([decoder.embed([END]), embed_image(self.weights, open_image(image), call)])
                decoder.logits(decoder.advance(prefix, call, "Taking in the picture"))
                self.save(state)
            self.current_state = state
        decoder.filled = PREFIX

    def restore(self, state: str) -> bool:
        with suppress(OSError, SafetensorError, KeyError):
            stored = load_file(state)["state"]
            if (stored.shape, stored.dtype) == (self.decoder.image_state.shape, self.decoder.state_type):
                self.decoder.image_state.copy_(stored)
                return True
        return False

    def save(self, state: str) -> None:
        draft = Path(f"{state}.{os.getpid()}.tmp")
        # A full disk costs the next question its head start, not this one its answer.
        with suppress(OSError, SafetensorError):
            save_file({"state": self.decoder.image_state.to(self.decoder.state_type).contiguous()}, draft)
            draft.chmod(0o600)
            draft.replace(state)
        draft.unlink(missing_ok=True)

    def begin(self, call: Call, image: RawImage, state: str, task: str, words: str) -> Tensor:
        before, after = PROMPTS[task]
        prompt = [*before, *(self.tokenizer.encode(words).ids if words else []), *after]
        room_for_answer(PREFIX + len(prompt), CONTEXT)
        self.look(call, image, state)
        return self.decoder.advance(self.decoder.embed(prompt), call)

    def guarded(self, work: Callable[[], T]) -> T:
        """fp16 can overflow where bf16 did not; from then on, every layer is widened as it runs."""
        with torch.inference_mode():
            try:
                return work()
            except OverflowError:
                if self.weights.working_type(1) != torch.float16:
                    raise
                self.weights.widen_from = 1
                self.decoder, self.current_state = Decoder(self.weights), None
                return work()

    def write(self, call: Call, hidden: Tensor, temperature: float, most: int) -> Answer:
        decoder = self.decoder
        most = min(most, CONTEXT - decoder.filled)
        tokens: list[int] = []
        while (ending := ended(tokens, most))[1] == "complete":
            if tokens:
                hidden = decoder.advance(decoder.embed(tokens[-1:]), call)
            logits = decoder.logits(hidden)
            if tokens:
                logits[ANSWER] = -math.inf
            token = int((logits / temperature).softmax(0).multinomial(1) if temperature else logits.argmax())
            if token == END:
                break
            tokens.append(token)
            call.checkpoint(f"Answering, token {len(tokens)}")
        return {"text": self.tokenizer.decode(ending[0]), "ending": ending[1]}

    def feed(self, call: Call, kind: str, values: list[float]) -> Tensor:
        """Gives a coordinate or a size back to the model, as Fourier features."""
        frequencies = self.weights.tensors[f"region.{kind}_features"].float()
        angles = 2 * math.pi * torch.tensor([values], device=self.device) @ frequencies
        embedding = self.weights.linear(f"region.{kind}_encoder", torch.cat([angles.cos(), angles.sin()], 1))
        return self.decoder.advance(embedding.float(), call, "Locating")

    def places(self, call: Call, hidden: Tensor, sized: bool) -> list[Place]:
        found: list[Place] = []
        while len(found) < MOST_PLACES and self.decoder.filled + 3 <= CONTEXT:
            chances = self.decoder.logits(hidden).softmax(0)
            if chances.argmax() == END:
                break
            centre, size = [], [0.0, 0.0]
            for _ in "xy":
                centre.append(int(self.weights.mlp("region.coord_decoder", hidden).argmax()) / COORDINATE_BINS)
                hidden = self.feed(call, "coord", centre[-1:])
            if sized:
                # The bins run from 1/1024 to 1 on a log scale.
                bins = self.weights.mlp("region.size_decoder", hidden).view(2, -1).argmax(1).tolist()
                size = [2 ** (10 * each / (COORDINATE_BINS - 1) - 10) for each in bins]
                hidden = self.feed(call, "size", size)
            box = [middle + side * extent / 2 for side in (-1, 1) for middle, extent in zip(centre, size, strict=True)]
            if any(place["box"] == box for place in found):
                break
            found.append({"box": box, "confidence": 1 - float(chances[END])})
        return found

    def answer(self, call: Call, image: RawImage, state: str, question: str, temperature: float, most: int) -> Answer:
        task = "query" if question else "caption"
        return self.guarded(lambda: self.write(call, self.begin(call, image, state, task, question), temperature, most))

    def locate(self, call: Call, image: RawImage, state: str, task: str, target: str) -> list[Place]:
        return self.guarded(
            lambda: self.places(call, self.begin(call, image, state, task, f" {target}"), task == "detect")
        )
