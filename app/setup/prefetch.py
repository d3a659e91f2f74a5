"""Downloads the small models that run beside every task: `python -m ecoagent.app.setup.prefetch [--tests]`."""

import sys

from ...agents import privacy
from ...agents.perception import vision
from ...agents.privacy.model import MEANING, TAGGING, encoder
from ...device.errors import UserError

if __name__ == "__main__":
    try:
        privacy.warm_up()
        if "--tests" in sys.argv:
            vision.fetch(vision.TEST_MODEL)
            for model in (TAGGING, MEANING):  # for the comparison with transformers
                encoder.fetch(model, "config.json")
    except UserError as error:
        sys.exit(str(error))
