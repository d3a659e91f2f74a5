import json
import stat

import pytest
from ecoagent.app import settings as module
from ecoagent.app.settings import Settings, load_settings, revealed, save_settings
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
        ('{"private_words": ["a"], "Private_words": ["b"]}', "private_words.*twice"),
        ('{"retention_days": true}', "retention_days"),
        ('{"extra_body": {"messages": []}}', "messages"),
        ('{"extra_body": "max_tokens=9"}', "JSON object"),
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


def test_a_tilde_names_the_home_folder_for_the_settings_too(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path)), monkeypatch.setenv("USERPROFILE", str(tmp_path))
    write(tmp_path / "eco", '{"private_words": ["Falcon"]}')
    assert load_settings(data_dir="~/eco").private_words == ["Falcon"]


@pytest.mark.parametrize("between", [",", "，", "、", "; ", "；", "\n", "\r\n"])
def test_private_words_are_parted_however_they_are_listed(data_dir, monkeypatch, between):
    monkeypatch.setenv("ECOAGENT_PRIVATE_WORDS", between.join(["猎鹰", "Rose Street"]))
    write(data_dir, json.dumps({"private_words": [between.join(["Falcon", "5,200"])]}))
    assert load_settings().private_words == ["Falcon", "5,200", "猎鹰", "Rose Street"]


def test_private_words_from_every_place_add_up(data_dir, monkeypatch):
    write(data_dir, '{"private_words": ["saved"]}')
    monkeypatch.setenv("ECOAGENT_PRIVATE_WORDS", "set")
    settings = load_settings(private_words=["given"])
    assert set(settings.private_words) == {"saved", "set", "given"}
    assert save_settings(settings, private_words=["new"]).private_words == ["new", "set"]


def test_what_is_saved_in_a_folder_that_the_file_names_is_read_again(data_dir, tmp_path, monkeypatch):
    monkeypatch.delenv("ECOAGENT_DATA_DIR")
    usual = Settings.model_fields["data_dir"].default
    monkeypatch.setattr(
        module, "_read", lambda path, read=module._read: read(data_dir / path.name if path.parent == usual else path)
    )
    write(data_dir, json.dumps({"data_dir": str(tmp_path / "moved"), "private_words": ["first"]}))
    save_settings(load_settings(), hold=True, private_words=["second"])
    again = load_settings()
    assert (again.data_dir, again.hold, again.private_words) == (tmp_path / "moved", True, ["first", "second"])


def test_a_misspelt_variable_is_refused_and_a_strange_one_is_named(monkeypatch, caplog):
    monkeypatch.setenv("ECOAGENT_SECRET_HOLD", "x"), monkeypatch.setenv("ECOAGENT_SERVICE_NAME", "x")
    load_settings()
    assert "ECOAGENT_SERVICE_NAME" in caplog.text and "SECRET" not in caplog.text
    monkeypatch.setenv("ECOAGENT_PRIVATE_WORD", "Falcon")
    with pytest.raises(UserError, match="Write ECOAGENT_PRIVATE_WORDS"):
        load_settings()


def test_spaces_around_a_value_go(data_dir, monkeypatch):
    write(data_dir, '{"model": "small ", "base_url": "http://127.0.0.1:1/v1 ", "api_key": " key", "serial": "R5 "}')
    monkeypatch.setenv("ECOAGENT_HOLD", "true "), monkeypatch.setenv("ECOAGENT_EXTRA_BODY", ' {"seed": 1} ')
    settings = load_settings(base_url="http://127.0.0.1:1/v1")
    assert (settings.model, revealed(settings.api_key), settings.serial) == ("small", "key", "R5")
    assert (settings.hold, settings.extra_body) == (True, {"seed": 1})
