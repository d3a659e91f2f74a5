import stat

import pytest
from ecoagent.app.settings import load_settings, revealed, save_settings
from ecoagent.device.errors import UserError


def write(data_dir, text, encoding="utf-8"):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "settings.json").write_bytes(text.encode(encoding))


def test_options_beat_the_environment_which_beats_the_file(data_dir, monkeypatch):
    write(data_dir, '{"model": "saved", "max_steps": 7, "mode": "step"}')
    monkeypatch.setenv("ECOAGENT_MODEL", "from-environment")
    monkeypatch.setenv("ECOAGENT_MODE", "auto")
    monkeypatch.setenv("ECOAGENT_PRIVATE_WORDS", "Falcon, Rose Street")
    monkeypatch.setenv("ECOAGENT_TRUSTED_HOSTS", '["gpu-host"]')
    monkeypatch.setenv("API_KEY", "another program's")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    settings = load_settings(model="option", mode=None, base_url="http://127.0.0.1:2/v1")
    assert (settings.model, settings.mode, settings.max_steps) == ("option", "auto", 7)
    assert (settings.private_words, settings.api_key) == (["Falcon", "Rose Street"], None)
    assert (settings.base_url, settings.trusted_hosts) == ("http://127.0.0.1:2/v1", ["gpu-host"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(data_dir, encoding):
    write(data_dir, '\r\n{\r\n\r\n "Mode": "Auto",\r\n "private_words": ["Zoë"]\r\n}\r\n', encoding)
    settings = load_settings()
    assert (settings.mode, settings.private_words) == ("auto", ["Zoë"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"mode" "auto"}', "line 2"),
        ('{"hodl": true}', "hodl: no such"),
        ('{"mode": "fast"}', "mode"),
        ("[]", "object"),
    ],
)
def test_a_faulty_file_is_named_with_its_cause(data_dir, text, cause):
    write(data_dir, text)
    with pytest.raises(UserError, match=f"settings.json.*{cause}"):
        load_settings()


def test_a_key_goes_only_to_the_endpoint_that_it_was_given_for(data_dir, monkeypatch):
    save_settings(load_settings(), base_url="https://one.example/v1", api_key="key-for-one")
    assert stat.S_IMODE((data_dir / "settings.json").stat().st_mode) == 0o600
    assert revealed(load_settings().api_key) == "key-for-one"
    assert load_settings(base_url="https://two.example/v1").api_key is None
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-openai")
    assert revealed(load_settings().api_key) == "key-for-one"


def test_a_bad_change_is_not_saved():
    settings = save_settings(load_settings(), max_steps=9)
    with pytest.raises(UserError, match="max_steps"):
        save_settings(settings, max_steps=0)
    assert load_settings().max_steps == 9
