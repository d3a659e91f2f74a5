"""The operator's answers to "download this model?", so that each is asked once."""

import json
import threading
from pathlib import Path


class Consent:
    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "downloads.json"
        self._lock = threading.Lock()

    def given(self, model: str) -> bool | None:
        """None until it has been answered."""
        return self._answers().get(model)

    def record(self, model: str, allowed: bool) -> None:
        with self._lock:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = self._path.with_suffix(".tmp")
            draft.touch(mode=0o600)
            draft.write_text(json.dumps(self._answers() | {model: allowed}, indent=2))
            draft.replace(self._path)

    def _answers(self) -> dict[str, bool]:
        try:
            return json.loads(self._path.read_bytes())
        except (OSError, ValueError):
            return {}
