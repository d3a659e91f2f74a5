"""The language models on this computer: frozen multilingual encoders, and a small trained adapter for each job."""

from .encoder import MEANING, TAGGING, Encoder, Model, load_encoder

__all__ = ["MEANING", "TAGGING", "Encoder", "Model", "load_encoder"]
