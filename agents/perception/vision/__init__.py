"""The vision models. Importing this package does not import torch."""

from .catalogue import CATALOGUE, TEST_MODEL, ModelChoice, Offer, Role
from .download import fetch
from .grounding import FORMATS, Grounder
from .judge import VisionJudge
from .models import VisionModels
from .slot import Status

__all__ = [
    "CATALOGUE",
    "FORMATS",
    "TEST_MODEL",
    "Grounder",
    "ModelChoice",
    "Offer",
    "Role",
    "Status",
    "VisionJudge",
    "VisionModels",
    "fetch",
]
