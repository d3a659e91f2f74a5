"""The sample tasks and the recorded cloud of the demo."""
