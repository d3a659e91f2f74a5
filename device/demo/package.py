"""The installed packages, and their APK files, which are written from the tables of strings."""

import base64
import hashlib
import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from .apps import APPS
from .apps.links import SCHEMES
from .chunks import Element, Reference, compiled_xml, resource_table
from .resources import LANGUAGES, table

VERSION_CODE, VERSION_NAME, SDK = 34, "14", 34
INSTALLED_AT = datetime(2027, 3, 1, 8, 0, tzinfo=UTC)


@dataclass
class Package:
    name: str
    system_path: str = ""  # without one, it came from the store
    split: bool = False  # each language is a file of its own

    @property
    def path(self) -> str:
        digest = hashlib.sha256(self.name.encode()).digest()
        outer, inner = (base64.urlsafe_b64encode(half).decode() for half in (digest[:16], digest[16:]))
        return self.system_path or f"/data/app/~~{outer}/{self.name}-{inner}/base.apk"

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def splits(self) -> dict[str, str]:
        """The language of each split, by its name."""
        return {f"config.{code}": code for code, locale in LANGUAGES.items() if self.split and locale.qualifier}

    @cached_property
    def files(self) -> dict[str, bytes]:
        """By path, with the base first."""
        files = {self.path: self._apk([code for code in LANGUAGES if code not in self.splits.values()])}
        return files | {
            f"{self.folder}/split_{name}.apk": self._apk([code], name) for name, code in self.splits.items()
        }

    @property
    def _id(self) -> int:
        return 0x01 if self.name == "android" else 0x7F

    def _apk(self, languages: list[str], split: str = "") -> bytes:
        strings = table(self.name)
        texts = {LANGUAGES[code].qualifier: [row[code] for row in strings.values()] for code in languages}
        resources = resource_table(self.name, self._id, _resource_names([*strings]), texts)
        file, date = io.BytesIO(), INSTALLED_AT.timetuple()[:6]
        with zipfile.ZipFile(file, "w") as apk:
            apk.writestr(zipfile.ZipInfo("resources.arsc", date), resources)  # uncompressed, and so placed, aligned
            apk.writestr(zipfile.ZipInfo("AndroidManifest.xml", date), self._manifest(split), zipfile.ZIP_DEFLATED)
        return file.getvalue()

    def _manifest(self, split: str) -> bytes:
        identity = {"package": self.name, "versionCode": VERSION_CODE}
        if split:
            application = Element("application", {"hasCode": False})
            return compiled_xml(Element("manifest", identity | {"split": split}, [application]))
        launcher = Element("intent-filter", {}, [
            Element("action", {"name": "android.intent.action.MAIN"}),
            Element("category", {"name": "android.intent.category.LAUNCHER"}),
        ])  # fmt: skip
        links = [
            Element("intent-filter", {}, [
                Element("action", {"name": "android.intent.action.VIEW"}),
                Element("category", {"name": "android.intent.category.DEFAULT"}),
                Element("data", {"scheme": scheme}),
            ])
            for scheme, package in SCHEMES.items()
            if package == self.name
        ]  # fmt: skip
        activities = [
            Element("activity", {"name": self.name + app.activity, "exported": True}, [launcher, *links])
            for app in APPS
            if app.package == self.name
        ]
        children = [
            Element("uses-sdk", {"minSdkVersion": SDK, "targetSdkVersion": SDK}),
            Element("application", {"label": Reference(self._id, 0), "hasCode": False}, activities),
        ]
        return compiled_xml(Element("manifest", identity | {"versionName": VERSION_NAME}, children))


def _resource_names(texts: list[str]) -> list[str]:
    """The label is app_name, and the rest are named after their first words."""
    names, seen = ["app_name"], Counter[str]()
    for text in texts[1:]:
        name = "_".join(re.findall(r"[a-z][a-z0-9]*|(?<=.)\d+", text.lower())[:5])
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return names


PACKAGES = {
    package.name: package
    for package in (
        Package("android", "/system/framework/framework-res.apk"),
        Package("com.android.systemui", "/system_ext/priv-app/SystemUI/SystemUI.apk"),
        Package("com.android.cover", "/system_ext/app/Cover/Cover.apk"),
        Package("com.google.android.inputmethod.latin", "/product/app/LatinIME/LatinIME.apk"),
        Package("com.google.android.apps.nexuslauncher", "/system_ext/priv-app/Launcher/Launcher.apk"),
        Package("com.google.android.permissioncontroller", "/system/priv-app/Permissions/Permissions.apk"),
        Package("com.google.android.dialer", "/product/priv-app/Dialer/Dialer.apk"),
        Package("com.google.android.contacts", split=True),
        Package("com.google.android.apps.messaging"),
        Package("com.google.android.deskclock", split=True),
        Package("com.android.notes"),
        Package("org.example.wallet"),
        Package("com.android.settings", "/system_ext/priv-app/Settings/Settings.apk"),
    )
}


def package_file(path: str) -> bytes | None:
    return next((each.files.get(path) for each in PACKAGES.values() if path.startswith(f"{each.folder}/")), None)
