"""What one verdict costs at Qwen2-VL-2B's size, against a plain `generate` on the full screenshot."""

import threading
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from ...agents.perception.vision import sample
from ...agents.perception.vision.backend import Backend, ImageBudget, Prompt
from ...agents.perception.vision.judge import BUDGET, DESCRIBE, QUESTION, Judge
from ...device.screen.frame import Frame
from ..settings import Settings
from .checkpoints import full_size_checkpoint

SCREEN = (1080, 2400)
FRAMES = 3
WHOLE = ImageBudget(28, 4, 16384)  # what Qwen2-VL's processor allows by default


def measure(settings: Settings) -> dict[str, float]:
    """Median seconds for each way of asking. The plain way is slow, and runs once."""
    from ...agents.perception.vision.local import LocalModel

    with full_size_checkpoint(settings) as folder:
        return {name: round(value, 3) for name, value in _compare(LocalModel(folder)).items()}


def _compare(model: Backend) -> dict[str, float]:
    judge = Judge("observer", model)  # its self-test also warms the model up
    first, further = [], []
    for number in range(FRAMES):
        frame = _screenshot(number)
        first.append(_seconds(partial(judge.judge, sample.TRUE[0], frame)))
        further += [_seconds(partial(judge.judge, statement, frame)) for statement in sample.FALSE]
    plain = _seconds(partial(_plain_generate, model, _screenshot(FRAMES)))

    describing = Prompt(_screenshot(FRAMES + 1), BUDGET, DESCRIBE, background=True)
    background = threading.Thread(target=model.generate, args=(describing, 20))
    background.start()
    time.sleep(median(first) / 4)
    beside = _seconds(partial(judge.judge, sample.TRUE[1], _screenshot(0)))
    background.join()
    return {
        "plain generate on the full screenshot, s": plain,
        "first question on a frame, s": median(first),
        "further question, s": median(further),
        "further question during background work, s": beside,
        "speed-up of the first question": plain / median(first),
    }


def _plain_generate(model: Any, frame: Frame) -> None:
    """As the model's own page does it, and for only the two tokens that "Yes" and its end take."""
    prompt = Prompt(frame, WHOLE, QUESTION.format(sample.TRUE[0]))
    messages = prompt.messages({"type": "image", "image": frame.image})
    inputs = model.processor.apply_chat_template(
        messages, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
    )
    model.model.generate(**inputs.to(model.model.device), max_new_tokens=2, do_sample=False)


def _screenshot(number: int) -> Frame:
    image = sample.sample_frame().image.resize(SCREEN)
    image.paste("black", (0, 0, 16 * (number + 1), 16))  # so that no two are alike
    return Frame.of(image)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
