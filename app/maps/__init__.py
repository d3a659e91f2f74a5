"""Maps of apps as files, and the check between a stored map and a run."""
