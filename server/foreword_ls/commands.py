"""The handlers of workspace/executeCommand. See docs/settings.md."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from foreword.errors import ForewordError
from foreword.learning.forgetting import forget_texts
from foreword.learning.overview import list_learned_entries, read_stats
from foreword_ls.message_reader import Json
from foreword_ls.server import ForewordServer
from foreword_ls.uris import get_file_path

_REQUEST_FAILED = -32803
_MAX_DETAIL_COUNT = 3


def register_commands(server: ForewordServer) -> None:
    handlers: dict[str, Callable[..., object]] = {
        "learn": learn_files,
        "forget": forget_words,
        "forgetAll": forget_all,
        "learned": list_learned,
        "stats": get_stats,
    }
    for name, handler in handlers.items():
        server.thread()(server.command(f"foreword-ls.{name}")(handler))


def learn_files(ls: ForewordServer, *paths: str) -> str:
    # This does not run on the learner's thread, where a large directory would delay saves.
    with _convert_to_request_error():
        root = next(iter(ls.workspace_folders), Path())
        result = ls.predictor.learn(*(get_file_path(path) or root / path for path in _require_strings(paths)))
        message = " ".join([str(result), *result.details[:_MAX_DETAIL_COUNT]])
        if result.is_empty:
            raise ForewordError(message)
        return message


def forget_words(ls: ForewordServer, *words: str) -> str:
    return _run_after_pending_saves(ls, lambda: forget_texts(ls.predictor.learner.store, _require_strings(words)))


def forget_all(ls: ForewordServer) -> str:
    return _run_after_pending_saves(ls, lambda: forget_texts(ls.predictor.learner.store, None))


def list_learned(ls: ForewordServer, *arguments: str) -> list[Json]:
    prefix = _require_strings(arguments)[0] if arguments else ""
    entries = _run_after_pending_saves(ls, lambda: list_learned_entries(ls.predictor.learner.store, prefix))
    return [entry.to_json() for entry in entries]


def get_stats(ls: ForewordServer) -> Json:
    return _run_after_pending_saves(ls, lambda: read_stats(ls.predictor.learner.store))._asdict()


def _require_strings(arguments: tuple[str, ...]) -> tuple[str, ...]:
    if not arguments or not all(isinstance(argument, str) for argument in arguments):
        raise JsonRpcInvalidParams("This command takes one or more strings.")
    return arguments


def _run_after_pending_saves[Result](ls: ForewordServer, job: Callable[[], Result]) -> Result:
    with _convert_to_request_error():
        return ls.predictor.learner.submit_job(job).result()


@contextmanager
def _convert_to_request_error() -> Iterator[None]:
    try:
        yield
    except ForewordError as error:
        raise JsonRpcException(str(error), _REQUEST_FAILED) from error
