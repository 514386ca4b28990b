"""A plain transformers loop in fp32 over usages (JSON Lines of text, start, end), sorted by length."""

import json
import sys

import torch
from transformers import AutoModel, AutoTokenizer

BATCH = 32

name, path = sys.argv[1:3]
marked = "--xl-lexeme" in sys.argv
tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name, dtype=torch.float32).eval()
with open(path, encoding="utf-8") as lines:  # noqa: PTH123
    usages = sorted(map(json.loads, lines), key=lambda usage: len(usage[0]))
vectors = []
with torch.inference_mode():
    for first in range(0, len(usages), BATCH):
        batch = usages[first : first + BATCH]
        texts = [f"{t[:s]}<t> {t[s:e]} </t>{t[e:]}" if marked else t for t, s, e in batch]
        inputs = tokenizer(
            texts,
            padding=True,
            truncation=True,
            max_length=128 if marked else 512,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets = inputs.pop("offset_mapping")
        spans = torch.tensor([usage[1:] for usage in batch])
        pooled = (
            inputs["attention_mask"] if marked else (offsets[..., 1] > spans[:, :1]) & (offsets[..., 0] < spans[:, 1:])
        )
        states = model(**inputs).last_hidden_state
        vectors.append((states * pooled[..., None]).sum(1) / pooled.sum(1, keepdim=True).clamp(min=1))
print(len(torch.cat(vectors)))
