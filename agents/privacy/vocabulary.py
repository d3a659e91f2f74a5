import re
def is_everyday(text: str) -> bool:
    return all(len(w) < 2 or w in {"ok", "home", "type", "tap", "the", "back"} for w in re.findall(r"[^\W\d_]+", text.lower()))
