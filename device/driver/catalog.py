"""A phone's apps and what they are called. Nothing here touches the screen."""

import re
import threading
import time
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from ..errors import UserError
from ..packages import AppMention
from ..packages.cache import Cache
from ..packages.index import Index, Unreadable
from ..packages.labels import Labels, class_name
from ..packages.unpacked import Unpacked
from .apps import packages_named
from .automation import Automation
from .mentions import find_mentions, likeliest_first, name_key, usual_names
from .package_files import FETCH_FAULTS, PackageFiles

LAUNCHER = ("-c", "android.intent.category.LAUNCHER")
MAIN = ("-a", "android.intent.action.MAIN", *LAUNCHER)
QUERY_APPS = ("cmd", "package", "query-activities", "--brief", *MAIN)
LIST_AGE = 60.0  # seconds for which the list of apps is reused
SEARCH_WAIT = 2.0  # seconds; the search goes on in the background
SEARCH_BYTES = 64 << 20  # fetched for one name
TOTAL_BYTES = 256 << 20  # and for all names while the phone is connected

Apps = dict[str, list[str]]  # packages, with their launcher activities where the phone tells them


class _Notes(BaseModel):
    """What is remembered of one phone."""

    labels: dict[str, tuple[str, Labels]] = {}  # by package, with its version
    icons: dict[str, str] = {}  # the package that an icon of this name opened


class Catalog:
    def __init__(self, automation: Automation, cache: Cache, stop: threading.Event) -> None:
        self._automation = automation
        self._cache = cache
        self._stop = stop
        self._files = PackageFiles(automation.adb, stop)
        self._subject = f"phone {automation.adb.serial}"
        try:
            self._notes = _Notes.model_validate(cache.notes(self._subject))
        except ValidationError:
            self._notes = _Notes()
        self._lock = threading.RLock()
        self._apps: Apps = {}
        self._list_due = 0.0
        self._names: tuple[dict[str, dict[str, str]], dict[str, str]] | None = None
        self._checked: set[str] = set()
        self._wanted = ("", 0)  # the name being searched for, and the bytes fetched when it was first asked for
        self._search: threading.Thread | None = None

    def refresh(self) -> Apps:
        self._list_due = time.monotonic() + LIST_AGE
        apps: Apps = {}
        listed = self._automation.adb.optional(*QUERY_APPS)
        for package, activity in re.findall(r"^\s*([\w.]+)/([\w.$]+)\s*$", listed, re.MULTILINE):
            apps.setdefault(package, []).append(activity)
        if not apps:
            listed = self._automation.read_shell("pm", "list", "packages", "")
            apps = {package: [] for package in re.findall(r"package:(\S+)", listed)}
        with self._lock:
            if apps != self._apps:
                self._apps, self._names = apps, None
        return apps

    def named(self, name: str) -> dict[str, str]:
        """The packages that fit the name equally well, each with the activity to start if the phone tells it."""
        self._keep_fresh()
        fitting = self._named(name)
        if len(fitting) != 1 and name_key(name) and (search := self._search_for(name)):
            search.join(SEARCH_WAIT)
            fitting = self._named(name)
        return fitting

    def mentions(self, text: str) -> list[AppMention]:
        self._keep_fresh()
        found = find_mentions(text, self._known()[1])
        if not found:
            self._search_for(text)
        return found

    def note_labels(self, package: str, version: str, labels: Labels) -> None:
        with self._lock:
            self._checked.add(package)
            if self._notes.labels.get(package) != (version, labels):
                self._notes.labels[package] = version, labels
                self._save()

    def note_icon(self, name: str, package: str) -> None:
        """The icon may have been a shortcut into the app, so the app's own labels are read, and overrule it."""
        with self._lock:
            if self._apps.get(package):  # not a permission dialog
                self._notes.icons[name_key(name)] = package
                self._save()
                self._search_for(package)

    def join(self, timeout: float) -> None:
        if search := self._search:
            search.join(timeout)

    def _save(self) -> None:
        self._names = None
        self._cache.keep_notes(self._subject, self._notes.model_dump())

    def _keep_fresh(self) -> None:
        if time.monotonic() >= self._list_due:
            with suppress(UserError):
                self.refresh()

    def _named(self, name: str) -> dict[str, str]:
        with self._lock:
            fitting, labelled = packages_named(name, self._apps), self._known()[0].get(name_key(name), {})
            if len(fitting) != 1:
                opened = self._notes.icons.get(name_key(name), "")
                learned = [opened] if opened in self._apps and not self._labels(opened) else []
                fitting = [*labelled] or learned or fitting
            return {package: labelled.get(package) or next(iter(self._apps[package]), "") for package in fitting}

    def _labels(self, package: str) -> Labels:
        return self._notes.labels.get(package, ("", {}))[1]

    def _known(self) -> tuple[dict[str, dict[str, str]], dict[str, str]]:
        """By the key of a name: the packages and activities with that label, and the one package that it means."""
        with self._lock:
            if self._names is None:
                labelled: dict[str, dict[str, str]] = {}
                for package, activities in self._apps.items():
                    labels = self._labels(package)
                    for activity in [*activities, ""] if activities else [""]:
                        owners = [class_name(package, activity) if activity else ""] if activities else labels
                        for label in (label for owner in owners for label in labels.get(owner, ())):
                            labelled.setdefault(name_key(label), {}).setdefault(package, activity)
                single = {key: next(iter(apps)) for key, apps in labelled.items() if len(apps) == 1}
                self._names = labelled, single | usual_names(tuple(self._apps))
            return self._names

    def _search_for(self, name: str) -> threading.Thread | None:
        """Read the labels of more apps, until one has this name. None if there is nothing new to wait for."""
        with self._lock:
            if self._wanted[0] == name or self._checked.issuperset(self._apps):
                return None
            self._wanted = name, self._files.fetched
            if not self._search:
                self._search = threading.Thread(target=self._read_labels, name="labels", daemon=True)
                self._search.start()
            return self._search

    def _read_labels(self) -> None:
        while package := self._next_package():
            try:
                installed = self._files.find(package)
                version = installed.version
                if self._notes.labels.get(package, ("",))[0] != version:
                    with self._cache.scratch() as folder:
                        self._files.fetch(installed, unpacked := Unpacked(folder), SEARCH_BYTES)
                        built = unpacked.build(with_strings=False, stop=self._stop)
                        self.note_labels(package, version, Index(built, in_memory=True).labels)
            except (Unreadable, *FETCH_FAULTS):
                continue

    def _next_package(self) -> str | None:
        with self._lock:
            name, fetched_before = self._wanted
            left = [package for package in self._apps if package not in self._checked]
            if name in self._apps:
                left = [name] if name in left else []
            elif name_key(name) in self._known()[0]:  # another app may have the same label
                left = packages_named(name, left)
            spent = self._files.fetched >= min(fetched_before + SEARCH_BYTES, TOTAL_BYTES)
            if not left or spent or self._stop.is_set():
                self._search = None
                return None
            package = min(likeliest_first(name, left), key=lambda package: package in self._notes.labels)
            self._checked.add(package)
            return package
