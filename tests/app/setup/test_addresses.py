import pytest
from ecoagent.app.settings import load_settings, revealed, save_settings
from ecoagent.app.setup.addresses import model_server_changes, provider_changes, shown

KEY = "sk-planted-0123456789"
HERE, THERE = "http://127.0.0.1:8001/v1", "http://127.0.0.1:8002/v1"


def keys_after(settings, changes, name="api_key"):
    """At once, and after a restart."""
    return [revealed(getattr(one, name)) for one in (save_settings(settings, **changes), load_settings())]


@pytest.mark.parametrize("source", ["saved", "environment"])
def test_a_key_stays_with_its_address(source, monkeypatch):
    if source == "saved":
        save_settings(load_settings(), base_url=HERE, api_key=KEY)
    else:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
    settings = load_settings()
    same = provider_changes(settings, shown(settings.base_url, settings), "", "small")
    assert same == {"model": "small"}
    assert keys_after(settings, same) == [KEY, KEY]
    assert keys_after(settings, provider_changes(settings, THERE, "", "small")) == [None, None]
    assert keys_after(settings, provider_changes(settings, THERE, " sk-new\n", "small")) == ["sk-new", "sk-new"]


def test_a_key_in_the_address_is_not_shown_and_not_lost():
    settings = load_settings(base_url=f"http://me:pass@127.0.0.1:8001/{KEY}/v1?key=other", api_key=KEY)
    public = shown(settings.base_url, settings)
    assert public == "http://127.0.0.1:8001/[key]/v1"
    assert provider_changes(settings, public, "", "small") == {"model": "small"}


def test_a_model_servers_key_goes_to_no_new_address():
    settings = save_settings(load_settings(), observer_url=HERE, vision_api_key=KEY)
    assert keys_after(settings, model_server_changes(settings, HERE, HERE, ""), "vision_api_key") == [KEY, KEY]
    assert keys_after(settings, model_server_changes(settings, HERE, THERE, ""), "vision_api_key") == [None, None]
