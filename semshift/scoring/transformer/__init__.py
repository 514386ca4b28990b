"""The transformer encoder that plugins share. Importing this does not import PyTorch."""

from semshift.scoring.transformer.encoder import TransformerEncoder, TransformerOptions

__all__ = ["TransformerEncoder", "TransformerOptions"]
