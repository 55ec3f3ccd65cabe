"""Holds the engine to numbers recorded from the vendor's reference, on the same seeded random weights."""

import json
import math
import os
from pathlib import Path

import pytest
import torch

from random_moondream import PICTURES, picture, write
from sk_vision_worker.answers import ended
from sk_vision_worker.call import Call, Refusal
from sk_vision_worker.moondream import engine
from sk_vision_worker.moondream.decoder import Decoder
from sk_vision_worker.moondream.layout import Sizes, layout
from sk_vision_worker.moondream.sight import tiling

# The full size takes minutes and 12 GB, so it runs only on request.
SIZE = os.environ.get("MOONDREAM_SIZE", "small")
FIXTURES = Path(__file__).parents[1] / "fixtures"
REFERENCE, SMALL = (json.loads((FIXTURES / f"moondream-{size}.json").read_text()) for size in (SIZE, "small"))
QUESTION = "t500 t7000 t42"


@pytest.fixture(scope="module")
def exact(tmp_path_factory):
    return engine.Network(write(tmp_path_factory.mktemp("exact"), SIZE, torch.float32))


@pytest.fixture(scope="module")
def halved(tmp_path_factory):
    return write(tmp_path_factory.mktemp("halved"), SIZE, torch.bfloat16)


@pytest.fixture
def subject(tmp_path):
    def make(name="one tile"):
        width, height = PICTURES[name]
        (tmp_path / "raw").write_bytes(picture(width, height).tobytes())
        return {
            "image": {"file": str(tmp_path / "raw"), "width": width, "height": height},
            "state": str(tmp_path / "state"),
        }

    return make


def logit_error(network, subject, name):
    logits = network.guarded(
        lambda: network.decoder.logits(network.begin(Call(), **subject(name), task="query", words=QUESTION))
    )
    expected = REFERENCE["pictures"][name]
    error = float((logits[::800].cpu() - torch.tensor(expected["logits"])).abs().max()) / expected["range"]
    print(f"{name}: logits within {error:.1e} of their range")
    return error


@pytest.mark.parametrize("name", REFERENCE["pictures"])
def test_fp32_matches_the_reference(exact, subject, name, monkeypatch):
    monkeypatch.setattr(engine, "MOST_PLACES", 3)
    expected, given = REFERENCE["pictures"][name], subject(name)
    assert logit_error(exact, subject, name) < 1e-3
    assert exact.answer(Call(), **given, question=QUESTION, temperature=0, most=16)["text"] == expected["query"]
    assert exact.answer(Call(), **given, question="", temperature=0, most=16)["text"] == expected["caption"]
    for task, length in (("detect", 4), ("point", 2)):
        places = exact.locate(Call(), **given, task=task, target="t900")
        # The reference has no loop guard, so it goes on after a repeat.
        fresh = next((at for at, each in enumerate(expected[task]) if each in expected[task][:at]), None)
        assert [place["box"][:length] for place in places] == [
            pytest.approx(each, abs=1e-4) for each in expected[task][:fresh]
        ]


@pytest.mark.parametrize("widen_from", [3, math.inf], ids=["widened", "bf16 throughout"])
def test_bf16_stays_close(halved, subject, widen_from):
    network = engine.Network(halved)
    network.weights.widen_from = widen_from
    assert logit_error(network, subject, "wide") < 1e-2


def test_the_fixtures_depend_on_picture_and_prompt():
    answers = [each[task] for each in SMALL["pictures"].values() for task in ("query", "caption")]
    assert len(set(answers)) == len(answers)


def test_tiling_matches_the_reference():
    for width, height, *expected in SMALL["tilings"]:
        assert list(tiling(width, height)) == expected


def test_layout_matches_the_published_checkpoint():
    shapes = layout(Sizes())
    assert len(shapes) == 592
    assert sum(map(math.prod, shapes.values())) == 1_927_237_104
    header, end = {"__metadata__": {"format": "pt"}}, 0
    for name, shape in sorted(shapes.items()):
        start, end = end, end + 2 * math.prod(shape)
        header[f"model.{name}"] = {"dtype": "BF16", "shape": shape, "data_offsets": [start, end]}
    assert 8 + 8 * math.ceil(len(json.dumps(header, separators=(",", ":"))) / 8) + end == 3_854_538_968


def test_a_stored_state_replaces_the_picture_and_a_damaged_one_does_not(halved, subject):
    ask = {**subject(), "question": QUESTION, "temperature": 0, "most": 8}
    first = engine.Network(halved).answer(Call(), **ask)
    assert engine.Network(halved).answer(Call(), **{**ask, "image": None}) == first
    Path(ask["state"]).write_bytes(b"damaged")
    assert engine.Network(halved).answer(Call(), **ask) == first


@pytest.mark.parametrize("moment", ["Looking", "Taking in", "Answering"])
def test_cancels_midway_and_answers_the_same_afterwards(halved, subject, moment):
    network, ask = engine.Network(halved), {**subject(), "question": QUESTION, "temperature": 0, "most": 8}
    call = Call(lambda message: message.startswith(moment) and call.cancelled.set())
    with pytest.raises(Refusal, match="cancelled"):
        network.answer(call, **ask)
    again = network.answer(Call(), **ask)
    Path(ask["state"]).unlink()
    assert engine.Network(halved).answer(Call(), **ask) == again


def test_fp16_overflow_is_widened(halved, subject):
    network = engine.Network(halved)
    weights = network.weights
    weights.dtype, weights.widen_from = torch.float16, math.inf
    weights.tensors = {name: tensor.half() for name, tensor in weights.tensors.items()}
    weights.tensors["text.blocks.0.mlp.fc1.weight"] *= 50_000
    network.decoder = Decoder(weights)
    assert network.answer(Call(), **subject(), question=QUESTION, temperature=0, most=4)["text"]
    assert network.decoder.cache.dtype == torch.float32


def test_loops_are_cut_and_ordinary_repeats_are_not():
    assert ended([9, 8, *[1, 2, 3] * 8], 100) == ([9, 8, 1, 2, 3], "loop")
    assert ended([9, 0, 0, 0, 0, 0, 0], 100)[1] == "complete"
    assert ended([1, 2, 3], 3)[1] == "length"
