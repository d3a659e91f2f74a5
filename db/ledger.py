"""The hash chain over everything that left the machine or came back."""

import hashlib
import json
import time
from collections import Counter
from dataclasses import dataclass

from sqlmodel import Session, col, select

from .tables import EventRow, LedgerEntry, LedgerHead, RunRow

CHAINED = ("request_sent", "reply_received", "screenshot_shared")
ORIGIN = "0" * 64


@dataclass(frozen=True)
class Verification:
    entries: int
    head: str
    problems: list[str]
    deleted: int  # entries whose content went with a deleted run
    scrubbed: int  # entries whose content had a secret taken out


def append(session: Session, kind: str, run: RunRow, event: EventRow | None = None) -> None:
    head = _head(session)
    entry = LedgerEntry(
        number=head.number + 1,
        at=time.time(),
        kind=kind,
        run_id=run.id,
        owner=run.owner,
        event_id=event.id if event else None,
        digest=_sha256(event.data) if event else None,
        hash="",
    )
    entry.hash = head.hash = _link(head.hash, entry)
    head.number = entry.number
    session.add_all([entry, head])


def verify(session: Session, kept_head: str | None = None) -> Verification:
    """Check the links, then the content. `kept_head` is a head from an earlier check, which must still be a link."""
    entries = list(session.exec(select(LedgerEntry).order_by(col(LedgerEntry.number))))
    problems = _broken_links(entries, _head(session))
    if kept_head and kept_head.strip().lower() not in {ORIGIN, *(entry.hash for entry in entries)}:
        problems.append("The head that you kept is not in the chain: the ledger was rewritten or cut short since.")

    sealed = {entry.event_id: entry for entry in entries if entry.kind in CHAINED}
    digests = {entry.event_id: entry.digest for entry in entries}  # a "scrubbed" entry replaces the first digest
    for event in session.exec(select(EventRow).where(col(EventRow.kind).in_(CHAINED)).execution_options(yield_per=200)):
        entry = sealed.pop(event.id, None)
        if not entry:
            problems.append(f"A {event.kind} event of run {event.run_id} has no entry in the ledger.")
        elif (event.run_id, event.kind, _sha256(event.data)) != (entry.run_id, entry.kind, digests[event.id]):
            problems.append(f"The content of {_name(entry)} was edited.")

    deleted_runs = {entry.run_id for entry in entries if entry.kind == "run_deleted"}
    removed = [entry for entry in sealed.values() if entry.run_id not in deleted_runs]
    problems += [f"The content of {_name(entry)} was removed." for entry in removed]
    scrubbed = Counter(entry.kind for entry in entries)["scrubbed"]
    head = entries[-1].hash if entries else ORIGIN
    return Verification(len(entries), head, problems, len(sealed) - len(removed), scrubbed)


def _broken_links(entries: list[LedgerEntry], head: LedgerHead) -> list[str]:
    problems, number, previous = [], 0, ORIGIN
    for entry in entries:
        if entry.number != number + 1:
            problems.append(_gap(number + 1, entry.number - 1))
        elif entry.hash != _link(previous, entry):
            problems.append(f"The hash of {_name(entry)} does not match: it, or the entry before it, was edited.")
        number, previous = entry.number, entry.hash
    if number < head.number:
        problems.append(_gap(number + 1, head.number))
    elif (number, previous) != (head.number, head.hash):
        problems.append("The chain does not end at its recorded head: its end was edited or added to.")
    return problems


def _head(session: Session) -> LedgerHead:
    return session.get(LedgerHead, 1) or LedgerHead(id=1, number=0, hash=ORIGIN)


def _link(previous: str, entry: LedgerEntry) -> str:
    fields = [previous, entry.number, entry.at, entry.kind, entry.run_id, entry.owner, entry.event_id, entry.digest]
    return _sha256(json.dumps(fields))


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _name(entry: LedgerEntry) -> str:
    return f"entry {entry.number} ({entry.kind}, run {entry.run_id})"


def _gap(first: int, last: int) -> str:
    return f"Entry {first} was removed." if first == last else f"Entries {first} to {last} were removed."
