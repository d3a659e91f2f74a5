from contextlib import closing

import pytest
from ecoagent.device.android import AndroidPhone


@pytest.mark.parametrize(("language", "locale"), [("en", "en-US"), ("de", "de-DE"), ("zh", "zh-CN")])
def test_a_phone_tells_its_locale(server, language, locale):
    demo = server.add(language=language)
    with closing(AndroidPhone(server.address, demo.serial)) as phone:
        assert phone.locale() == locale
    server.remove(demo.serial)


def test_the_factory_s_locale_holds_until_the_owner_chooses(phone, wire):
    wire.shell("getprop persist.sys.locale", "\n")
    wire.shell("getprop ro.product.locale", "fr-CA\n")
    assert phone.locale() == "fr-CA"


def test_a_lost_phone_has_no_locale(phone, demo):
    demo.faults.unplugged = True
    assert phone.locale() == ""
