"""Downloads the small models that run beside every task: `python -m ecoagent.app.prefetch [--tests]`."""

import sys

from ..agents import matching, privacy, vision
from ..device.errors import UserError

if __name__ == "__main__":
    try:
        privacy.warm_up()
        matching.warm_up()
        if "--tests" in sys.argv:
            vision.fetch(vision.TEST_MODEL)
    except UserError as error:
        sys.exit(str(error))
