"""The language model on this computer: one frozen multilingual encoder, and a small trained adapter for each job."""

from .encoder import MODEL, Encoder, load_encoder

__all__ = ["MODEL", "Encoder", "load_encoder"]
