"""The package files, as an adb client gets them."""

import hashlib
import io
import zipfile

import adbutils
import pytest
from ecoagent.app.hub import Hub
from ecoagent.app.settings import load_settings
from ecoagent.device.demo import server as wire
from ecoagent.device.demo.package import PACKAGES
from ecoagent.device.demo.resources import table

CLOCK, NOTES = "com.google.android.deskclock", "com.android.notes"


@pytest.fixture
def device(server):
    phone = server.add(language="zh")
    host, port = server.address.split(":")
    yield adbutils.AdbClient(host, int(port)).device(phone.serial)
    server.remove(phone.serial)


def paths(device, package):
    return [line.removeprefix("package:") for line in device.shell(["pm", "path", package]).splitlines()]


def output(device, request):
    with device.open_transport() as connection:
        connection.send_command(request)
        connection.check_okay()
        return connection.read_until_close(encoding=None)


@pytest.mark.parametrize("package", ["android", CLOCK, NOTES])
def test_files_come_whole_by_every_route(device, package, monkeypatch):
    monkeypatch.setattr(wire, "SYNC_CHUNK", 1000)
    assert paths(device, package) == [*PACKAGES[package].files]
    for path, file in PACKAGES[package].files.items():
        assert device.sync.read_bytes(path) == file
        assert device.sync.stat(path).size == int(device.shell(["stat", "-c", "%s", path])) == len(file)
        assert device.shell(["toybox", "md5sum", path]).startswith(hashlib.md5(file).hexdigest())
        for member in ("resources.arsc", "AndroidManifest.xml"):
            content = zipfile.ZipFile(io.BytesIO(file)).read(member)
            assert int.from_bytes(content[4:8], "little") == len(content)
            assert {output(device, f"{service}:unzip -p {path} {member}") for service in ("shell", "exec")} == {content}


def test_a_split_holds_one_language_and_a_whole_package_all(device):
    def languages(package, english):
        row = table(package)[english]
        files = {path.rpartition("/")[2]: device.sync.read_bytes(path) for path in paths(device, package)}
        return {name: [code for code in row if row[code].encode() in file] for name, file in files.items()}

    assert languages(NOTES, "New note") == {"base.apk": ["en", "de", "zh"]}
    splits = {"base.apk": ["en"], "split_config.de.apk": ["de"], "split_config.zh.apk": ["zh"]}
    assert languages(CLOCK, "Add alarm") == splits


def test_the_phone_tells_its_versions_and_language(device):
    listed = device.shell("pm list packages -f --show-versioncode").splitlines()
    assert f"package:{paths(device, CLOCK)[0]}={CLOCK} versionCode:34" in listed
    described = device.shell(["dumpsys", "package", CLOCK])
    assert "versionCode=34 " in described and "lastUpdateTime=2027-03-01 08:00:00" in described
    assert device.getprop("persist.sys.locale") == "zh-CN"


def test_what_is_not_there_is_an_error(device):
    for command in ("pm path com.example.none", "unzip -p /none.apk resources.arsc", "stat -c %s /none.apk"):
        assert device.shell2(command).returncode == 1
    assert device.sync.stat("/none.apk").size == 0
    with pytest.raises(adbutils.AdbError, match="No such file"):
        device.sync.read_bytes("/none.apk")


def test_the_setting_chooses_the_language_of_the_consoles_phone(tmp_path, monkeypatch):
    monkeypatch.setenv("ECOAGENT_DEMO_LANGUAGE", "DE")
    with Hub(load_settings(data_dir=tmp_path, demo=True, vlm=False)) as hub:
        assert hub.demo_station().demo.language == "de"
