"""The planning, execution and observation agents, and the loop that joins them."""

import os

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when huggingface_hub is first imported
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
