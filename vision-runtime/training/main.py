"""Remakes the embedded reader: `npm run train`."""

import argparse
from pathlib import Path

from reader.train import train
from sources import fetch_all

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path.home() / ".cache/sk-vision-training")
    parser.add_argument("--steps", type=int, default=48_000)
    options = parser.parse_args()
    fetch_all(options.folder)
    train(options.folder, options.steps)
