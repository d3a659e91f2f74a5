import base64
import json
import socket

import httpx
import pytest
from ecoagent.agents.cloud.gate import Gate
from ecoagent.agents.perception.executor import Executor
from ecoagent.agents.perception.observer import Observer
from ecoagent.agents.perception.vision import ModelChoice
from ecoagent.agents.perception.vision.backend import ModelError
from ecoagent.agents.perception.vision.server import trusted_url
from ecoagent.agents.plans import Expectation, Target
from ecoagent.agents.privacy import Vault
from ecoagent.device.screen.frame import Frame, View
from support import dumps
from support.model_server import believes, self_test
from support.provider import Provider, drops, fault, hangs, raw, says


def observer_on(models, url, report=lambda event: None, trusted=(), **choice):
    models.configure(ModelChoice("qwen", url, **choice), None, trusted)
    models.wait("observer")
    return models.for_run(Gate(Vault(secrets=["tangerine-88"]), report))[0]


def executor_on(models, url, name="showui"):
    models.configure(None, ModelChoice("pointer", url, name))
    return models.for_run(Gate(Vault(), lambda event: None))[1]


def image_in(request):
    [url] = [part["image_url"]["url"] for part in request.messages[-1]["content"] if part["type"] == "image_url"]
    return Frame(base64.b64decode(url.removeprefix("data:image/jpeg;base64,")))


@pytest.mark.parametrize(("yes", "verdict"), [(0.95, "pass"), (0.6, "unsure"), (0.05, "fail")])
def test_the_verdict_comes_from_the_odds(models, view, yes, verdict):
    with Provider(*self_test(), believes(yes)) as server:
        judge = observer_on(models, server.url)
        found = judge.judge("The list is open", view)
    assert (found.verdict, found.by, found.model, judge.fast) == (verdict, "model", "qwen", True)
    assert found.probability == pytest.approx(yes)
    assert server.requests[-1].path == "/v1/chat/completions"
    assert server.requests[-1].messages[0]["content"][1]["text"].endswith("The list is open")
    assert image_in(server.requests[-1]).size == (364, 812)


def test_a_server_that_refuses_logprobs_is_judged_by_its_word(models, view):
    with Provider(fault(400, "logprobs is not supported"), *self_test("Yes", "No"), "No.") as server:
        found = observer_on(models, server.url).judge("The list is open", view)
    assert (found.verdict, found.probability) == ("fail", None)
    assert "logprobs" not in json.loads(server.bodies[-1])


@pytest.mark.parametrize("always", [believes(0.99), believes(0.01), "Yes"])
def test_a_model_with_one_answer_to_everything_is_unsure(models, view, always):
    with Provider(*self_test(always, always), always) as server:
        found = observer_on(models, server.url).judge("The list is open", view)
    assert found.verdict == "unsure"
    assert "sample screen" in found.evidence


def test_each_screenshot_is_reported_before_it_is_sent(models, view):
    seen = []
    with Provider(*self_test(), believes(0.9), "A list shows.", "A list of alarms.") as server:
        url = server.url.replace("//", "//ann:hunter2@")
        judge = observer_on(models, url, lambda event: seen.append((event, len(server.requests))))
        judge.judge("It is open", view)
        assert (judge.explain("It is open", view), judge.describe(view)) == ("A list shows.", "A list of alarms.")
    assert [sent for _, sent in seen] == [8, 9, 10]
    for event, sent in seen:
        assert (event.destination, event.size) == (server.url, len(image_in(server.requests[sent]).data))


def test_the_words_beside_a_screenshot_are_recorded_and_hold_no_secret(models, view):
    seen = []
    with Provider(*self_test(), believes(0.9)) as server:
        observer_on(models, server.url, seen.append).judge("The field holds tangerine-88 for Ann", view)
    assert seen[0].text.endswith("The field holds <SECRET_0> for Ann")
    assert b"tangerine" not in server.bodies[-1]


def test_a_key_that_the_server_echoes_is_not_shown(models, view):
    with Provider(*self_test(), fault(401, "Bad key vision-key-0123456789")) as server:
        found = observer_on(models, server.url, api_key="vision-key-0123456789").judge("It is open", view)
    assert "Bad key [key]" in found.evidence


def test_nothing_is_sent_if_it_cannot_be_recorded(models, view):
    def full_disk(event):
        raise OSError("disk full")

    with Provider(*self_test()) as server, pytest.raises(OSError, match="disk full"):
        observer_on(models, server.url, full_disk).judge("It is open", view)


def test_another_computer_gets_frames_only_while_it_is_trusted(models, view, monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **more: resolve("127.0.0.1", *rest, **more))
    with Provider() as server:
        url = server.url.replace("127.0.0.1", "gpu.test")
        assert not observer_on(models, url).ready
        assert "trusted_hosts" in models.wait("observer").message
        server.will(*self_test(), believes(0.9))
        judge = observer_on(models, url, trusted=["GPU.test"])
        assert judge.judge("It is open", view).verdict == "pass"
        models.configure(ModelChoice("qwen", url), None)
        assert judge.judge("It is open", view).verdict == "unsure"


@pytest.mark.parametrize(
    "address",
    [
        "http://127.0.0.1.other.test/v1",
        "http://localhost@other.test",
        "http://gpu.test:9000",
        "localhost:8000",
        "http://[",
    ],
)
def test_look_alike_and_broken_addresses_are_refused(address):
    with pytest.raises(ModelError):
        trusted_url(address, ["gpu.test:8000"])


@pytest.mark.parametrize("address", ["http://[::1]:8000/v1", "http://LOCALHOST:11434/v1", "https://gpu.test:8000/v1"])
def test_loopback_and_named_hosts_are_accepted(address):
    assert trusted_url(address, ["gpu.test:8000"]).path == "/v1"


def test_no_proxy_redirect_or_planner_key(models, view, monkeypatch):
    with Provider() as elsewhere, Provider(*self_test(), raw("", 307, {"Location": elsewhere.url})) as server:
        monkeypatch.setenv("OPENAI_API_KEY", "sk-planner")
        monkeypatch.setenv("http_proxy", elsewhere.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        found = observer_on(models, server.url).judge("It is open", view)
    assert (found.verdict, elsewhere.requests) == ("unsure", [])
    assert not any("authorization" in request.headers for request in server.requests)


def test_the_server_gets_its_own_key(models):
    with Provider(*self_test()) as server:
        observer_on(models, server.url, api_key="own")
    assert server.requests[0].headers["authorization"] == "Bearer own"


@pytest.mark.parametrize(
    ("failure", "told"),
    [
        (drops(), "Start the model server"),
        (fault(401), "ECOAGENT_VISION_API_KEY"),
        (fault(404, "no such model"), "no such model"),
        (raw("<html>"), "chat completion"),
        (raw({"choices": []}), "chat completion"),
    ],
)
def test_a_failure_is_unsure_and_shown_until_the_server_is_back(models, view, failure, told):
    with Provider(*self_test(), failure, believes(0.9)) as server:
        judge = observer_on(models, server.url)
        assert judge.judge("It is open", view).verdict == "unsure"
        assert told in models.status("observer").message
        assert judge.judge("It is open", view).verdict == "pass"
        assert told not in models.status("observer").message


def test_a_server_that_was_down_is_tried_again_for_the_next_run(models):
    with Provider(drops(), *self_test(), believes(0.9)) as server:
        models.configure(ModelChoice("qwen", server.url), None)
        assert models.wait("observer").state == "unavailable"
        models.for_run(pytest.fail)
        assert models.wait("observer").state == "ready"
        assert "answered rightly" in models.test("observer")


def test_showui_gets_its_instruction_then_the_image_then_the_words(models, view):
    with Provider("[0.25, 0.5]", "[0.25, 0.5]") as server:
        grounder = executor_on(models, server.url)
        for each in (view, View(view.screen, Frame.of(view.frame.image.rotate(90, expand=True)))):
            assert grounder.locate("the {new} note", each) == (0.25, 0.5)
    lead, _, words = server.requests[0].messages[0]["content"]
    assert lead["text"].startswith("Based on the screenshot of the page")
    assert words["text"] == "the {new} note"
    assert [image_in(request).size for request in server.requests] == [(672, 1512), (1512, 672)]


def test_qwen3_is_understood_when_the_server_lifts_out_its_tool_call(models, view):
    call = {"function": {"name": "mobile_use", "arguments": '{"action": "click", "coordinate": [999, 0]}'}}
    with Provider(says(None, tool_calls=[call])) as server:
        assert executor_on(models, server.url, "qwen3-vl").locate("the menu", view) == (1, 0)
    assert "mobile_use" in server.requests[0].messages[0]["content"][0]["text"]
    assert image_in(server.requests[0]).size == (768, 1696)


def test_the_executors_test_call_tells_a_hit_from_a_miss(models):
    with Provider("[0.5, 0.9]", "[500, 900]") as server:
        executor_on(models, server.url)
        assert "answered rightly" in models.test("executor")
        with pytest.raises(ModelError, match="executor_format"):
            models.test("executor")
        assert not models.for_run(pytest.fail)[1].ready


def test_an_unknown_format_lists_the_known_ones(models, view):
    with Provider() as server:
        assert executor_on(models, server.url, "shoui").locate("the menu", view) is None
        with pytest.raises(ModelError, match="showui, os-atlas"):
            models.test("executor")


UNDECIDED = Expectation(say="The picture looks cheerful")


def is_painted(request, x, y):
    image = image_in(request).image
    return image.getpixel((x * image.width // 1080, y * image.height // 2400)) == pytest.approx([128] * 3, abs=6)


def test_a_secret_on_the_screen_is_painted_over_for_either_server(models):
    lines = ("Log in", 40, 120), ("tangerine-88", 40, 1000)
    in_tree = dumps.view(dumps.text("Log in", 120), dumps.field("tangerine-88", 980), frame=dumps.picture(*lines))
    only_drawn = dumps.view(dumps.node("WebView", dumps.FULL), frame=dumps.picture(*lines, shrink=2))
    with Provider(*self_test(), believes(0.9), believes(0.9), "[0.5, 0.5]") as server:
        models.configure(ModelChoice("qwen", server.url), None)
        models.wait("observer")
        models.configure(ModelChoice("qwen", server.url), ModelChoice("pointer", server.url))
        judge, grounder = models.for_run(Gate(Vault(secrets=["tangerine-88"]), lambda event: None))
        judge.judge("It is open", in_tree), judge.judge("It is open", only_drawn), grounder.locate("it", in_tree)
    for request in server.requests[-3:]:
        assert all(is_painted(request, x, 1035) for x in range(70, 330, 10)) and not is_painted(request, 900, 140)


@pytest.mark.parametrize(
    ("answers", "remedy"),
    [
        (self_test("Yes", "Yes"), "--mmproj"),
        (self_test("Okay, so", "Okay, so"), "'Okay, so', not Yes or No"),
        (self_test(believes(0.6), believes(0.4)), "larger observer"),
    ],
)
def test_a_failed_self_test_says_what_to_do_and_the_model_is_not_asked(models, view, answers, remedy):
    with Provider(*answers) as server:
        judge = observer_on(models, server.url)
        assert Observer(judge).judge(UNDECIDED, view) == Observer().judge(UNDECIDED, view)
    assert remedy in models.status("observer").message


@pytest.mark.parametrize("reply", [believes(0.5), fault(503)])
def test_a_model_with_no_answer_leaves_the_texts_answer(models, view, reply):
    with Provider(*self_test(), reply) as server:
        assert Observer(observer_on(models, server.url)).judge(UNDECIDED, view) == Observer().judge(UNDECIDED, view)


def test_an_executor_without_an_observer_leaves_the_texts_answer(models, view):
    with Provider() as server:
        models.configure(None, ModelChoice("pointer", server.url))
        judge, grounder = models.for_run(pytest.fail)
        target = Target(say="the shuffle icon")
        assert Executor(grounder, judge).locate(target, view) == Executor().locate(target, view)


def test_a_server_that_hangs_is_waited_for_once_in_a_run(models, view):
    with Provider(*self_test(), hangs(), believes(0.9)) as server:
        judge = observer_on(models, server.url)
        client = judge.slot.backend._http
        client.timeout = httpx.Timeout(0.2)
        assert [judge.judge("It is open", view).verdict for _ in range(3)] == ["unsure"] * 3
        server.wait_for_requests(9)
        client.timeout = httpx.Timeout(60)
        assert models.for_run(judge.gate)[0].judge("It is open", view).verdict == "pass"


@pytest.mark.parametrize(
    "thought", [says("", "length", reasoning="Okay"), says(None, "length"), says("<think>\nOkay", "length")]
)
def test_a_model_that_only_thinks_is_explained(models, thought):
    with Provider(thought) as server:
        models.configure(ModelChoice("qwen", server.url), None)
        status = models.wait("observer")
    assert status.state == "unavailable" and "thinks" in status.message and "vision_extra_body" in status.message


def test_extra_parameters_let_it_finish_and_are_recorded(models, view):
    seen, reply = [], json.loads(believes(0.99).body)  # its thought begins with Yes
    reply["choices"][0]["message"] |= {"content": "No.", "reasoning": "Yes or no? The list is shut."}
    with Provider(*self_test("<think>No?</think> Yes", "No"), raw(reply)) as server:
        judge = observer_on(models, server.url, seen.append, extra_body={"max_tokens": 2048, "temperature": None})
        assert judge.judge("It is open", view).verdict == "fail"
    sent = json.loads(server.bodies[-1])
    assert sent["max_tokens"] == 2048 and "temperature" not in sent
    assert seen[0].parameters == {name: sent[name] for name in sent.keys() - {"model", "messages"}}
