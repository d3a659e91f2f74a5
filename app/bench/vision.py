"""What one verdict costs at Qwen2-VL-2B's size, against a plain `generate` on the full screenshot.

python -m ecoagent.app.bench.vision [FOLDER]

FOLDER holds a checkpoint, or gets one with random weights (4.4 GB). Without it a temporary folder is used.
"""

import json
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from ...agents.vision import sample
from ...agents.vision.backend import ImageBudget, Prompt
from ...agents.vision.judge import BUDGET, DESCRIBE, QUESTION, Judge
from ...device.frame import Frame
from .checkpoints import write_random_checkpoint

SCREEN = (1080, 2400)
WHOLE = ImageBudget(28, 4, 16384)  # what Qwen2-VL's processor allows by default


def measure(folder: Path, frames: int = 3) -> dict[str, float]:
    """Median seconds for each way of asking. The plain way is slow, and runs once."""
    from ...agents.vision.local import LocalModel

    model = LocalModel(folder)
    judge = Judge(folder.name, model)  # its self-test also warms the model up
    first, further = [], []
    for number in range(frames):
        frame = _screenshot(number)
        first.append(_seconds(partial(judge.judge, sample.TRUE[0], frame)))
        further += [_seconds(partial(judge.judge, statement, frame)) for statement in sample.FALSE]
    plain = _seconds(partial(_plain_generate, model, _screenshot(frames)))

    describing = Prompt(_screenshot(frames + 1), BUDGET, DESCRIBE, background=True)
    background = threading.Thread(target=model.generate, args=(describing, 20))
    background.start()
    time.sleep(median(first) / 4)
    beside = _seconds(partial(judge.judge, sample.TRUE[1], _screenshot(0)))
    background.join()
    return {
        "plain_generate_s": plain,
        "first_question_s": median(first),
        "further_question_s": median(further),
        "further_question_during_background_work_s": beside,
        "speed_up": plain / median(first),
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


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch)
        if not (folder / "config.json").exists():
            write_random_checkpoint(folder)
        print(json.dumps({name: round(value, 2) for name, value in measure(folder).items()}, indent=2))


if __name__ == "__main__":
    main()
