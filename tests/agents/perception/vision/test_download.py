import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from ecoagent.agents.perception.vision import ModelChoice, VisionModels, fetch
from ecoagent.agents.perception.vision.backend import ModelError
from ecoagent.agents.perception.vision.download import find
from huggingface_hub import constants

MODEL = "Qwen/Qwen2-VL-2B-Instruct"


class Hub(BaseHTTPRequestHandler):
    """Serves one model. Its weights stop half way until `server.flowing` is set."""

    def do_GET(self):
        hub = self.server
        hub.paths.append(self.path)
        name = self.path.rpartition("/")[2]
        listing = [{"type": "file", "path": path, "size": len(data), "oid": "0"} for path, data in hub.files.items()]
        body = json.dumps(listing).encode() if "/tree/" in self.path else hub.files.get(name, b"")
        body = body if hub.status == 200 else b"Refused"
        self.send_response(hub.status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2])
            if name.endswith(".safetensors"):
                hub.flowing.wait()
            self.wfile.write(body[len(body) // 2 :])

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(qwen2, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.files = {file.name: file.read_bytes() for file in qwen2.iterdir()}
    server.paths, server.status, server.flowing = [], 200, threading.Event()
    server.flowing.set()
    url = f"http://127.0.0.1:{server.server_port}"
    for name, value in {
        "ENDPOINT": url,
        "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "cache"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "DOWNLOAD_CHUNK_SIZE": 4096,
    }.items():
        monkeypatch.setattr(constants, name, value)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.flowing.set()
    server.shutdown()
    server.server_close()


def restarted(data_dir):
    models = VisionModels(data_dir)
    models.configure(ModelChoice(MODEL), None)
    return models


def half_downloaded(hub, data_dir):
    hub.flowing.clear()
    models = restarted(data_dir)
    models.download("observer")
    while (status := models.status("observer")).state == "downloading" and status.progress < 0.4:
        time.sleep(0.01)
    return models


def test_nothing_is_fetched_before_consent_and_a_refusal_is_remembered(hub, data_dir):
    models = restarted(data_dir)
    status = models.wait("observer")
    assert (status.state, status.ask) == ("absent", True)
    assert "4.4 GB" in status.message
    assert not models.for_run(pytest.fail)[0].ready
    with pytest.raises(ModelError, match="not downloaded"):
        models.test("observer")
    models.decline("observer")
    assert not models.status("observer").ask
    status = restarted(data_dir).wait("observer")
    assert (status.state, status.ask, hub.paths) == ("absent", False, [])


def test_a_download_shows_progress_joins_a_run_under_way_and_is_loaded_offline_next_time(hub, data_dir):
    models = half_downloaded(hub, data_dir)
    judge, _ = models.for_run(pytest.fail)
    status = models.status("observer")
    assert (status.state, status.size) == ("downloading", sum(map(len, hub.files.values())))
    assert status.progress < 1
    assert not judge.ready
    hub.flowing.set()
    assert models.wait("observer").state == "ready"
    assert judge.ready
    hub.paths.clear()
    assert (restarted(data_dir).wait("observer").state, hub.paths) == ("ready", [])


def test_a_cancelled_download_is_not_taken_for_a_model(hub, data_dir):
    models = half_downloaded(hub, data_dir)
    models.decline("observer")
    hub.flowing.set()
    assert (models.wait("observer").state, find(MODEL)) == ("absent", None)
    models.download("observer")
    assert models.wait("observer").state == "ready"


def test_a_failed_download_offers_others_and_is_tried_again_without_asking(hub, data_dir):
    hub.status = 403
    models = restarted(data_dir)
    models.download("observer")
    status = models.wait("observer")
    assert status.state == "unavailable"
    assert "403" in status.message
    assert status.offers and MODEL not in [offer.model for offer in status.offers]
    hub.status = 200
    assert restarted(data_dir).wait("observer").state == "ready"


def test_consent_is_for_one_model(hub, data_dir):
    models = restarted(data_dir)
    models.download("observer")
    models.wait("observer")
    judge, _ = models.for_run(pytest.fail)
    models.configure(ModelChoice(MODEL), None, ["gpu.test"])
    assert judge.ready
    models.configure(ModelChoice("Qwen/Qwen3-VL-2B-Instruct"), None)
    assert (models.status("observer").ask, judge.ready) == (True, False)
    models.configure(None, None)
    assert models.status("observer").state == "off"


def test_a_downloaded_executor_is_not_loaded_until_it_is_needed(hub, models):
    models.configure(None, ModelChoice(MODEL))
    models.download("executor")
    while models.status("executor").state == "downloading":
        time.sleep(0.01)
    assert models.status("executor").state == "idle"
    assert models.wait("executor").state == "ready"


def test_only_one_copy_of_the_weights_and_no_code_is_fetched(hub):
    hub.files |= {"pytorch_model.bin": b"twice", "modeling.py": b"code"}
    assert {file.name for file in fetch(MODEL).iterdir()} == hub.files.keys() - {"pytorch_model.bin", "modeling.py"}


def test_a_model_in_shards_needs_them_all(hub):
    index = json.dumps({"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}}).encode()
    hub.files = {"config.json": b"{}", "model.safetensors.index.json": index, "1.safetensors": b"one"}
    with pytest.raises(ModelError, match="no weights"):
        fetch(MODEL)
    hub.files["2.safetensors"] = b"two"
    assert fetch(MODEL) == find(MODEL)


def test_a_missing_folder_is_named(models, tmp_path):
    models.configure(ModelChoice(str(tmp_path / "gone")), None)
    models.download("observer")
    assert "gone is neither a folder" in models.wait("observer").message
