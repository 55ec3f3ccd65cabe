"""Any image-text model that transformers can run without code from the hub."""

from typing import Any

import torch
from transformers import AutoModelForImageTextToText, AutoProcessor, StoppingCriteriaList

from sk_vision_worker.answers import Answer, RawImage, ended, open_image, room_for_answer
from sk_vision_worker.call import Call
from sk_vision_worker.hardware import best_device, half_precision


class Network:
    def __init__(self, folder: str) -> None:
        self.device = best_device()
        dtype = torch.float32 if self.device == "cpu" else half_precision(self.device)
        self.processor: Any = AutoProcessor.from_pretrained(folder, trust_remote_code=False)
        self.model: Any = AutoModelForImageTextToText.from_pretrained(folder, dtype=dtype, trust_remote_code=False)
        self.model.to(self.device)
        self.call = Call()
        for layers in (module for module in self.model.modules() if isinstance(module, torch.nn.ModuleList)):
            for layer in layers:
                layer.register_forward_pre_hook(lambda *_: self.call.checkpoint("The model is working"))

    def answer(self, call: Call, image: RawImage, question: str, temperature: float, most: int, **_: str) -> Answer:
        self.call = call
        content = [{"type": "image", "image": open_image(image)}, {"type": "text", "text": question}]
        inputs = self.processor.apply_chat_template(
            [{"role": "user", "content": content}],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        ).to(self.device, self.model.dtype)
        length = inputs["input_ids"].shape[1]
        context = getattr(self.model.config.get_text_config(), "max_position_embeddings", length + most)
        most = min(most, room_for_answer(length, context))

        def loops(tokens: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            return torch.tensor([ended(tokens[0, length:].tolist(), most)[1] == "loop"], device=tokens.device)

        sampling = {"do_sample": True, "temperature": temperature} if temperature else {"do_sample": False}
        output = self.model.generate(
            **inputs, **sampling, max_new_tokens=most, stopping_criteria=StoppingCriteriaList([loops])
        )
        tokens, ending = ended(output[0, length:].tolist(), most)
        return {"text": self.processor.decode(tokens, skip_special_tokens=True), "ending": ending}
