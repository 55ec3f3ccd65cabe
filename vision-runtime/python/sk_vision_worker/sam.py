"""SAM 2.1: a box to a mask."""

from typing import Any

import torch
from transformers import Sam2Model, Sam2Processor

from sk_vision_worker.answers import RawImage, open_image
from sk_vision_worker.call import Call
from sk_vision_worker.hardware import best_device


class Network:
    def __init__(self, folder: str) -> None:
        self.device = best_device()
        self.processor: Any = Sam2Processor.from_pretrained(folder)
        self.model: Any = Sam2Model.from_pretrained(folder)
        self.model.to(self.device)

    def cut_out(self, call: Call, image: RawImage, box: list[float]) -> float:
        """Replaces the picture's file with its mask, a byte a pixel, and returns SAM's estimate of its quality."""
        call.checkpoint("Finding the outline")
        inputs = self.processor(images=open_image(image), input_boxes=[[box]], return_tensors="pt").to(self.device)
        with torch.inference_mode():
            outputs = self.model(**inputs, multimask_output=False)
        mask = self.processor.post_process_masks(outputs.pred_masks.cpu(), inputs["original_sizes"].cpu())[0][0, 0]
        (mask.to(torch.uint8) * 255).numpy().tofile(image["file"])
        return float(outputs.iou_scores.max())
