"""What is used of the `axml` library, which on import would set up logging for the whole process."""

import logging

logging.root.addHandler(_placeholder := logging.NullHandler())
try:
    from axml.arsc import ARSCHeader, ARSCResTableConfig
    from axml.axml import AXMLParser
    from axml.parser import StringBlock
    from axml.utils import constants
finally:
    logging.root.removeHandler(_placeholder)
logging.getLogger("axml").disabled = True

__all__ = ["ARSCHeader", "ARSCResTableConfig", "AXMLParser", "StringBlock", "constants"]
