import json
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from foreword.neural import manifest
from mock_hub import MockHub, SocksHandler, serve_on_loopback
from trained_models import run_cli, run_cli_error, run_cli_ok


@pytest.fixture
def hub(checkpoint):
    with MockHub.serve(checkpoint) as server:
        yield server


def list_sibling_directories(model):
    return [path.name for path in model.parent.iterdir() if path.is_dir()]


def test_check_reports_missing_model_and_writes_nothing(libraries, cache):
    result = run_cli("download", "--check")
    assert result.exit_code == 1
    assert "Run `foreword download`" in result.output
    assert not cache.parent.exists()


@pytest.mark.parametrize("arguments", [(), ("--check",)])
def test_missing_library_error_names_the_install_command(cache, monkeypatch, arguments):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    message = run_cli_error("download", *arguments)
    assert "onnxruntime" in message
    assert "foreword download --install" in message


@pytest.mark.skipif(sys.platform == "win32", reason="the mock installer is a shell script")
@pytest.mark.parametrize(
    ("installer_error", "advice"),
    [
        ("Because onnxruntime>=1.24 has no wheels\n with a matching platform tag", "have no build for Python 3"),
        ("error: Failed to fetch the index", "Check the network"),
        ("OSError: Missing dependencies for SOCKS support.", "Install uv"),
    ],
)
def test_failed_install_reports_cause_and_advice(cache, tmp_path, monkeypatch, installer_error, advice):
    (tmp_path / "uv").write_text(f'#!/bin/sh\necho "$@" >"{tmp_path}/arguments"; echo "{installer_error}" >&2; exit 1')
    (tmp_path / "uv").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    message = run_cli_error("download", "--install")
    assert advice in message
    assert installer_error in message
    assert " onnxruntime>=" in (tmp_path / "arguments").read_text()


def test_prepared_model_is_not_prepared_again(tiny_model):
    modification_time = (tiny_model / manifest.WEIGHTS).stat().st_mtime_ns
    assert "is ready" in run_cli_ok("download", "--check")
    assert "is ready" in run_cli_ok("download")
    assert (tiny_model / manifest.WEIGHTS).stat().st_mtime_ns == modification_time
    assert list_sibling_directories(tiny_model) == [tiny_model.name]


@pytest.mark.parametrize("name", [*manifest.PREPARED_FILES, manifest.MANIFEST])
def test_damaged_model_is_detected_and_replaced(tiny_model, checkpoint, name):
    original = (tiny_model / name).read_bytes()
    (tiny_model / name).write_bytes(original[:-200] + bytes(100) + original[-100:])
    assert f"is damaged: its {name}" in run_cli_error("download", "--check")
    run_cli_ok("download", checkpoint)
    run_cli_ok("download", "--check")


def test_model_without_manifest_requires_a_new_download(tiny_model):
    (tiny_model / manifest.MANIFEST).unlink()
    assert "from an earlier release, and has no checksums. Run `foreword download`" in run_cli_error(
        "download", "--check"
    )


def test_size_is_kept_until_another_is_requested(checkpoint, cache, monkeypatch):
    from foreword.neural import preparation

    downloaded_repositories = []
    file = checkpoint / manifest.CHECKPOINT
    large = replace(
        manifest.SIZES["large"], checkpoint_bytes=file.stat().st_size, checkpoint_sha256=manifest.compute_checksum(file)
    )
    monkeypatch.setitem(manifest.SIZES, "large", large)
    monkeypatch.setattr(
        preparation, "_download_model", lambda model, *_: downloaded_repositories.append(model.repository) or checkpoint
    )
    assert "The large neural model is ready" in run_cli_ok("download", "--size", "large")
    assert manifest.Manifest.read(cache).source == f"{large.repository}@{large.revision}"
    assert "download --size small" in run_cli_error("download", "--check", "--size", "small")
    (cache / manifest.WEIGHTS).unlink()
    run_cli_ok("download")
    assert downloaded_repositories == [large.repository] * 2

    file.write_bytes(file.read_bytes()[:-4] + bytes(4))
    assert "does not match the checksum of HuggingFaceTB/SmolLM2-360M" in run_cli_error("download", checkpoint)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "version https://git-lfs.github.com/spec/v1", "does not hold a usable"),
        ("tokenizer.json", "{}", "does not hold a usable"),
        ("config.json", json.dumps({"model_type": "gpt2"}), "differs in model_type"),
    ],
)
def test_invalid_source_directory_is_rejected_and_old_model_is_kept(tiny_model, checkpoint, name, content, cause):
    (checkpoint / name).write_text(content) if content else (checkpoint / name).unlink()
    assert cause in run_cli_error("download", checkpoint)
    run_cli_ok("download", "--check")
    assert list_sibling_directories(tiny_model) == [tiny_model.name]


def test_interrupted_run_leaves_no_directory(checkpoint, cache):
    from foreword.neural.preparation import prepare_model

    def raise_interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepare_model(cache, checkpoint, raise_interrupt)
    assert list_sibling_directories(cache) == []


def test_staging_directory_of_a_killed_run_is_ignored_and_removed(checkpoint, cache):
    script = (
        "import os, pathlib, sys; from foreword.neural.preparation import prepare_model;"
        "prepare_model(*map(pathlib.Path, sys.argv[1:]), lambda *_: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, cache, checkpoint]).returncode == 9
    assert "is not in" in run_cli_error("download", "--check")
    run_cli_ok("download", checkpoint)
    assert list_sibling_directories(cache) == [cache.name]


def test_concurrent_run_is_rejected_without_affecting_the_first(checkpoint, cache):
    from foreword.neural.preparation import prepare_model

    errors = []
    prepare_model(cache, checkpoint, lambda *_: errors.append(run_cli_error("download", checkpoint)))
    assert "Another `foreword download` is running" in errors[0]
    run_cli_ok("download", "--check")


def test_mirror_is_reached_despite_an_excessive_timeout(libraries, cache):
    requested_paths = []

    class NotFoundHandler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requested_paths.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), NotFoundHandler) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://localhost:{mirror.server_port}", "HF_HUB_ETAG_TIMEOUT": "1500000000"}
        command = [sys.executable, "-m", "foreword.cli", "download"]
        result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        mirror.shutdown()
    assert "Cannot download" in result.stderr
    assert any("SmolLM2-135M" in path for path in requested_paths)


@pytest.mark.parametrize("token_source", ["environment", "file"])
def test_download_sends_no_token(cache, hub, tmp_path, token_source):
    token, token_path = "hf_madeUpForThisTest", tmp_path / "hub" / "token"
    token_path.parent.mkdir()
    if token_source == "file":
        token_path.write_text(token)
    result = hub.run_download(HF_HOME=str(token_path.parent), **({} if token_source == "file" else {"HF_TOKEN": token}))
    assert result.returncode == 0, result.stderr
    requests = hub.requests
    assert {path.rpartition("/")[2] for method, path, _ in requests if method == "GET"} >= {*manifest.PUBLISHED_FILES}
    assert [request for request in requests if token in str(request) or "authorization" in request[2].lower()] == []


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "socks5"), ("all_proxy", "socks")])
def test_download_uses_a_socks_proxy(cache, hub, variable, scheme):
    with serve_on_loopback(SocksHandler, hub_address=hub.address, connection_count=0) as proxy:
        result = hub.run_download(**{variable: f"{scheme}://127.0.0.1:{proxy.server_address[1]}"})
    assert result.returncode == 0, result.stderr
    assert proxy.connection_count == len(hub.requests)


def test_missing_socks_library_error_names_the_install_command(libraries, cache, monkeypatch):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1")
    assert "SOCKS proxy needs the socksio library. Run `foreword download --install`" in run_cli_error("download")


def test_download_progress_never_decreases(checkpoint, cache, monkeypatch):
    from foreword.neural import preparation

    def download_with_two_bars(_repository, name, *, local_dir, tqdm_class, **_):
        """Report as a Xet download does, whose bar for written bytes lags behind the one for received bytes."""
        received_bar, written_bar = tqdm_class(), tqdm_class()
        for _ in range(3 if name == manifest.CHECKPOINT else 1):
            received_bar.update(2_000_000)
            written_bar.update(1_000_000)
        shutil.copytree(checkpoint, local_dir, dirs_exist_ok=True)

    reports = []
    monkeypatch.setattr(preparation, "hf_hub_download", download_with_two_bars)
    preparation.prepare_model(cache, "small", lambda *report: reports.append(report))
    megabytes = [completed for stage, completed, _ in reports if stage == "Downloading"]
    assert megabytes == sorted(megabytes)
    assert megabytes[-1] == 6
