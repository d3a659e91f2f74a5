"""Reading a screen on the device: from its tree, by OCR, or with a vision model."""
