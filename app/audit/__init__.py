"""The record, read back: the trace of a run, the search over what was sent, and exports."""
