"""Remakes the embedded networks: `npm run train`."""

import argparse
from pathlib import Path

import torch

import icons.train
import reader.train
from sources import fetch_all

NETWORKS = {"reader": (reader.train.train, 26_000), "icons": (icons.train.train, 8000)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=NETWORKS)
    parser.add_argument("--folder", type=Path, default=Path.home() / ".cache/sk-vision-training")
    parser.add_argument("--steps", type=int)
    options = parser.parse_args()
    fetch_all(options.folder)
    for name, (train, steps) in NETWORKS.items():
        if options.only in (None, name):
            torch.manual_seed(0)
            train(options.folder, options.steps or steps)
