"""Small encoders with random weights, saved as transformers saves them."""

import torch
import transformers

LETTERS = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
SIZES = {
    "vocab_size": 80,
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "initializer_range": 0.3,
}


def save_encoder(kind, folder):
    torch.manual_seed(0)
    getattr(transformers, f"{kind}ForMaskedLM")(getattr(transformers, f"{kind}Config")(**SIZES)).save_pretrained(folder)
    pieces = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", ".", ",", *LETTERS, *(f"##{letter}" for letter in LETTERS)]
    tokenizer = transformers.BertTokenizer(vocab={piece: place for place, piece in enumerate(pieces)})
    tokenizer.add_tokens(["<t>", "</t>"])
    tokenizer.save_pretrained(folder)
    return str(folder)
