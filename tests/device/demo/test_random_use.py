import io
import random

import pytest
from ecoagent.device.demo import DemoPhone, Disturbances
from ecoagent.device.demo.apps import APPS
from ecoagent.device.demo.faults import HAZARDS
from PIL import Image
from support.hand import Hand, centre

TEXTS = ("", "7", "²", "买牛奶 😊", "a\x00b\r\n<&>", "\ud83d", "x" * 3000, "مرحبا ﷽", "\n" * 200)


@pytest.mark.parametrize("app", APPS, ids=lambda app: app.name)
@pytest.mark.parametrize(("seed", "hazards"), [(0, False), (1, False), (2, True)])
def test_random_use_always_leaves_a_screen(app, seed, hazards):
    phone, chance = DemoPhone("demo"), random.Random(seed)
    hand = Hand.on(phone)
    phone.disturbances, phone.faults.rotated = Disturbances(popups=True, renamed_buttons=True), seed % 2 == 1
    vars(phone.disturbances).update(dict.fromkeys(HAZARDS, hazards))
    for _ in range(60):
        phone.skip(chance.choice((0, 5, 5)))
        phone.system.launch(app.package)
        phone.transition = 0
        targets = [node for node in hand.nodes() if node.get("clickable") == "true"]
        if targets and chance.random() < 0.8:
            hand.call("click", *centre(chance.choice(targets)), chance.choice((0, 0, 600)))
            hand.call("setClipboard", None, chance.choice(TEXTS))
            hand.call("pasteClipboard")
        elif chance.random() < 0.5:
            hand.call(chance.choice(("swipe", "drag")), *(chance.randrange(720) for _ in range(4)), 20)
        else:
            hand.press(chance.choice(("back", "enter")))
        phone.transition = chance.choice((0, 0.01))
        assert sorted(Image.open(io.BytesIO(phone.screenshot(0.25))).size) == [180, 400]
