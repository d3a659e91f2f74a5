import pytest
from ecoagent.agents.perception.vision import VisionModels
from ecoagent.app.bench.checkpoints import QWEN2_VL_2B, QWEN2_VL_IMAGES, write_random_checkpoint
from ecoagent.device.screen.frame import Frame
from PIL import Image
from support import dumps

TINY = {
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "vocab_size": 1024,
}
TINY_QWEN2 = (
    QWEN2_VL_2B
    | TINY
    | {
        "rope_scaling": {"type": "mrope", "mrope_section": [2, 3, 3]},
        "vision_config": {"depth": 2, "embed_dim": 16, "num_heads": 1, "mlp_ratio": 1, "hidden_size": 64},
    }
)
TINY_QWEN3 = {
    "model_type": "qwen3_vl",
    "tie_word_embeddings": True,
    "text_config": TINY
    | {
        "num_key_value_heads": 2,
        "head_dim": 16,
        "rope_scaling": {"rope_type": "default", "mrope_section": [4, 2, 2], "mrope_interleaved": True},
    },
    "vision_config": {
        "depth": 2,
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_heads": 1,
        "out_hidden_size": 64,
        "deepstack_visual_indexes": [0],
    },
}
QWEN3_IMAGES = {
    "image_processor_type": "Qwen2VLImageProcessorFast",
    "processor_class": "Qwen3VLProcessor",
    "size": {"shortest_edge": 65536, "longest_edge": 16777216},
    "patch_size": 16,
}
# ShowUI's file has a `size` that several releases of transformers refuse.
SHOWUI_IMAGES = QWEN2_VL_IMAGES | {"size": {"min_pixels": 3136, "max_pixels": 12845056}}


@pytest.fixture(scope="session")
def qwen2(tmp_path_factory):
    return write_random_checkpoint(tmp_path_factory.mktemp("qwen2"), TINY_QWEN2)


@pytest.fixture(scope="session")
def qwen3(tmp_path_factory):
    return write_random_checkpoint(tmp_path_factory.mktemp("qwen3"), TINY_QWEN3, QWEN3_IMAGES)


@pytest.fixture(scope="session")
def showui(tmp_path_factory):
    """With its weights as a pickle, as ShowUI publishes them."""
    import torch
    from safetensors.torch import load_file

    folder = write_random_checkpoint(tmp_path_factory.mktemp("showui"), TINY_QWEN2, SHOWUI_IMAGES)
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    return folder


@pytest.fixture
def models(data_dir):
    return VisionModels(data_dir)


@pytest.fixture(scope="session")
def frame():
    return Frame.of(Image.radial_gradient("L").resize((1080, 2400)))


@pytest.fixture(scope="session")
def view(frame):
    return dumps.view(dumps.text("Alarms", 120), dumps.text("Weekdays", 400), frame=frame)
