"""A phone's apps and what they are called. Nothing here touches the screen."""

import re
import time
from collections.abc import Callable
from contextlib import suppress

from ..packages import AppMention
from ..packages.labels import class_name
from .adb import ADB_FAULTS, AdbPhone
from .apps import packages_named, plain_name
from .label_search import LabelSearch, Names
from .mentions import find_mentions, likeliest_first, name_key, usual_names

LAUNCHER = ("-c", "android.intent.category.LAUNCHER")
MAIN = ("-a", "android.intent.action.MAIN", *LAUNCHER)
QUERY_APPS = ("cmd", "package", "query-activities", "--brief", *MAIN)
LIST_AGE = 60.0  # seconds for which the list of apps is reused
SEARCH_WAIT = 2.0  # seconds, once for each name; the search goes on in the background

Apps = dict[str, list[str]]  # packages, with their launcher activities where the phone tells them
Labelled = dict[str, dict[str, str]]  # by a label's key: the packages that have it, each with its activity or ""


class Catalog:
    """The tables and the packages' own words come first, since they cost nothing; then the apps' real labels."""

    def __init__(self, adb: AdbPhone, search: LabelSearch) -> None:
        self._adb = adb
        self._search = search
        self._apps: Apps = {}
        self._list_due = 0.0
        self._searched: set[str] = set()
        self._derived: tuple[Apps, Names, Labelled] = {}, search.names, {}

    def refresh(self, shell: Callable[..., str]) -> None:
        """Ask the phone for its apps. `shell` runs the command that every phone has."""
        apps: Apps = {}
        for package, activity in re.findall(r"^\s*([\w.]+)/([\w.$]+)\s*$", self._adb.optional(*QUERY_APPS), re.M):
            apps.setdefault(package, []).append(activity)
        self._apps = apps or {name: [] for name in re.findall(r"package:(\S+)", shell("pm", "list", "packages", ""))}
        self._list_due = time.monotonic() + LIST_AGE

    def named(self, name: str) -> dict[str, str]:
        """The packages that fit the name equally well, each with the activity to start if the phone tells it."""
        self._keep_fresh()
        fitting = self._named(name)
        key = name_key(plain_name(name))
        if len(fitting) != 1 and key and self._apps and key not in self._searched:
            self._searched.add(key)
            if rivals := [*filter(self._search.is_unread, fitting)]:
                self._search.start(rivals)  # all of them, since two may have the same label
            else:
                self._search.start(self._unread(name), until=key)
            self._search.join(SEARCH_WAIT)
            fitting = self._named(name)
        return fitting

    def mentions(self, text: str) -> list[AppMention]:
        self._keep_fresh()
        single = {key: next(iter(apps)) for key, apps in self._labelled().items() if len(apps) == 1}
        found = find_mentions(text, single | usual_names(tuple(self._apps)))
        if not found:
            self._search.start(self._unread(text))
        return found

    def note_icon(self, name: str, package: str) -> None:
        """The icon may have been a shortcut into the app, so the app's labels are read afresh, and overrule it."""
        if self._apps.get(package):  # not a permission dialog
            self._search.note_icon(name_key(plain_name(name)), package)
            self._search.start([package])

    def _keep_fresh(self) -> None:
        if time.monotonic() >= self._list_due:
            with suppress(*ADB_FAULTS):
                self.refresh(lambda *command: self._adb.shell2(command).output)

    def _unread(self, text: str) -> list[str]:
        return likeliest_first(text, [*filter(self._search.is_unread, self._apps)])

    def _named(self, name: str) -> dict[str, str]:
        apps, names, key = self._apps, self._search.names, name_key(plain_name(name))
        labelled = self._labelled().get(name_key(name)) or self._labelled().get(key, {})
        fitting = packages_named(name, apps)
        if len(fitting) != 1:
            opened = names.icons.get(key, "")
            fitting = [*labelled] or ([opened] if opened in apps and names.labels.get(opened) == {} else fitting)
        return {package: labelled.get(package) or next(iter(apps.get(package, ())), "") for package in fitting}

    def _labelled(self) -> Labelled:
        apps, names, labelled = self._derived
        if apps is not self._apps or names is not self._search.names:
            apps, names, labelled = self._apps, self._search.names, {}
            for package, activities in apps.items():
                labels = names.labels.get(package, {})
                # An activity that the phone does not list is switched off, as are an app's alternative icons.
                owners = {class_name(package, name): name for name in activities} or dict.fromkeys(labels, "")
                for owner, activity in (owners | {"": ""}).items():
                    for key in labels.get(owner, ()):
                        labelled.setdefault(key, {}).setdefault(package, activity)
            self._derived = apps, names, labelled
        return labelled
