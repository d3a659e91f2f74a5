import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from ecoagent.agents.cloud.errors import CloudError, Stopped, UnusableReply
from support.provider import Provider, drops, fault, hangs, raw, says

GEMINI_KEY = [{"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}}]


@pytest.mark.parametrize(
    ("reply", "attempts", "words"),
    [
        (fault(401, "Incorrect key"), 1, ["did not accept the API key", "401", "Incorrect key", "OPENAI_API_KEY"]),
        (raw(GEMINI_KEY, 400), 1, ["did not accept the API key", '"API key not valid"']),
        (fault(402, "Insufficient Balance"), 1, ["no credit", "Insufficient Balance"]),
        (fault(402, "This needs more credits, or fewer max_tokens"), 1, ['set "max_tokens"', "extra_body"]),
        (fault(400, "enable_thinking must be set to false"), 1, ["enable_thinking", "extra_body"]),
        (fault(429, "You exceeded your quota", code="insufficient_quota"), 1, ["no credit"]),
        (fault(403, "Country not supported"), 1, ["denied access", "Country not supported"]),
        (raw({"error": "model not found, try pulling it"}, 404), 1, ['"gpt-4o"', "try pulling it", "/v1"]),
        (raw({"object": "error", "message": "Too long"}, 400), 1, ['rejected the request (HTTP 400): "Too long"']),
        (raw("Failed to deserialize\x1b[2J the\nbody", 422), 1, ["Failed to deserialize [2J the body"]),
        (fault(429, "Slow down", retry_after=0), 3, ["limiting the rate", "Slow down"]),
        (fault(429, retry_after=3600), 1, ["Try again in 3600 s"]),
        (raw("<html><title>Bad Gateway</title>", 502), 3, ['its side (HTTP 502): "Bad Gateway"']),
        (drops(), 3, ["connection to 127.0.0.1", "server is running"]),
        (raw("<html><title>Wi-Fi login</title>"), 1, ["not with a chat completion", "Wi-Fi login", "base URL"]),
        (raw({"error": {"message": "Upstream is down"}}), 3, ["Upstream is down"]),
        (says(None, refusal="I will not"), 1, ["declined", "I will not"]),
        (says("", finish="content_filter"), 1, ["declined", "content_filter"]),
        (raw(" " * 4_000_001), 1, ["larger than"]),
    ],
)
def test_a_failure_is_one_message_with_the_providers_words(provider, connect, reply, attempts, words):
    provider.will(*[reply] * attempts)
    run = connect()
    with pytest.raises(CloudError) as caught:
        run.ask()
    assert not isinstance(caught.value, UnusableReply)
    assert [word for word in words if word not in str(caught.value)] == []
    assert len(run.sent()) == len(run.replies()) == attempts


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (says({"goals": []}, finish="length"), "cut off"),
        (says("{", finish="insufficient_system_resource"), "cut off"),
        (says("{", finish="aborted"), "cut off"),
        (says(" \n"), "empty"),
        (raw({"choices": []}), "empty"),
        (raw("\n\n"), "empty"),
    ],
)
def test_a_cut_off_or_empty_reply_is_unusable(provider, connect, reply, words):
    provider.will(reply)
    with pytest.raises(UnusableReply, match=words):
        connect().ask()


@pytest.mark.parametrize(
    "reply",
    [
        raw({"choices": [{"message": {"content": "done"}}], "usage": None}),
        raw("\n\n\n" + says("done").body.decode(), headers={"Content-Type": "text/plain"}),
        says([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "done"}]),
        says("done", usage=(0, 0)),
    ],
)
def test_plain_replies_are_accepted_and_their_tokens_estimated(provider, connect, reply):
    provider.will(reply)
    run = connect()
    assert run.ask("word " * 400) == "done"
    assert run.replies()[0].tokens_estimated
    assert 500 <= run.replies()[0].tokens <= 510


def test_a_request_holds_nothing_that_a_server_could_reject(provider, connect):
    provider.will("done")
    connect().cloud.complete([{"role": "user", "content": [{"type": "text", "text": "Plan it"}]}], "plan")
    assert json.loads(provider.bodies[0]) == {"model": "gpt-4o", "messages": [{"role": "user", "content": "Plan it"}]}


def test_a_local_server_needs_no_key_and_gets_none_from_the_environment(provider, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-provider")
    provider.will("done")
    assert connect(key=None).ask() == "done"
    assert "authorization" not in provider.requests[0].headers


@pytest.mark.parametrize("ending", ["/", "/chat/completions", " \n"])
def test_a_base_url_as_people_paste_it(provider, connect, ending):
    provider.will("done")
    connect(provider.url + ending, key=" sk-0123456789ab\n").ask()
    assert provider.requests[0].path == "/v1/chat/completions"


def test_a_bad_base_url_or_key_is_named(connect):
    for url in ("localhost:11434", "http://", "http://127.0.0.1:port"):
        with pytest.raises(CloudError, match="not a web address"):
            connect(url)
    with pytest.raises(CloudError, match="Copy it again"):
        connect(key="sk-…abcd")


def test_a_server_that_is_not_running(connect):
    with Provider() as gone:
        pass
    with pytest.raises(CloudError, match="that the server is running"):
        connect(gone.url).ask()


def test_a_timeout_is_recorded_and_not_tried_again(provider, connect):
    provider.will(hangs())
    run = connect(timeout=1)
    with pytest.raises(CloudError, match=r"within 1 s.*ECOAGENT_CLOUD_TIMEOUT"):
        run.ask()
    assert [(reply.status, reply.body) for reply in run.replies()] == [(None, "timed out")]


def test_the_providers_own_delay_is_kept(provider, connect, monkeypatch):
    run, waits = connect(), []
    monkeypatch.setattr(run.gate.stopped, "wait", waits.append)
    gemini = raw([{"error": {"message": "Quota", "details": [{"retryDelay": "12s"}]}}], 429)
    provider.will(fault(429, retry_after=7), gemini, "done")
    provider.will(lambda _: fault(503, retry_after=formatdate(time.time() + 50, usegmt=True)), "done")
    assert run.ask() == run.ask() == "done"
    assert waits == [7, 12, pytest.approx(45, abs=5)]


@pytest.mark.parametrize("reply", [hangs(), fault(429, retry_after=60)])
def test_a_stop_ends_any_wait(provider, connect, reply):
    provider.will(reply)
    run = connect()
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(run.ask)
        provider.wait_for_requests()
        run.gate.stopped.set()
        assert isinstance(asked.exception(), Stopped)
    assert len(run.sent()) == len(run.replies()) == 1


def test_openai_is_imported_only_for_a_call():
    code = "import sys, ecoagent.agents.cloud.client; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_extra_parameters_are_sent_and_in_the_ledger(connect, provider):
    provider.will("OK")
    extra = {"enable_thinking": False, "max_tokens": 4096, "provider": {"data_collection": "deny"}}
    run = connect(extra=extra)
    run.ask()
    assert json.loads(provider.bodies[0]) == {"model": "gpt-4o", "messages": provider.requests[0].messages, **extra}
    assert run.sent()[0].body.encode() == provider.bodies[0]


@pytest.mark.parametrize(
    "reply",
    [
        says("", "length", reasoning_content="First I"),
        says(None, reasoning="First I"),
        says("<think>First I", "length"),
        raw({"choices": [{"message": {}}], "usage": {"completion_tokens_details": {"reasoning_tokens": 900}}}),
    ],
)
def test_a_reply_that_is_all_thought_is_explained(connect, provider, reply):
    provider.will(reply)
    with pytest.raises(UnusableReply, match=r"th(inking|ought), and gave no answer.*max_tokens"):
        connect().ask()
