"""The published models, and the manifest of a prepared model: its source, checksums and tuning parameters."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from foreword.errors import ForewordError

CONFIG, CHECKPOINT, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
GRAPH, WEIGHTS, MANIFEST = "model.onnx", "weights.bin", "manifest.json"
PUBLISHED_FILES = (CONFIG, TOKENIZER, CHECKPOINT)
PREPARED_FILES = (GRAPH, WEIGHTS, TOKENIZER)


@dataclass(frozen=True)
class Tuning:
    lookahead_seconds: float  # optional forward passes may start only this long after the request


@dataclass(frozen=True)
class PublishedModel:
    repository: str
    revision: str
    checkpoint_bytes: int
    checkpoint_sha256: str
    tuning: Tuning


SIZES = {
    "small": PublishedModel(
        "HuggingFaceTB/SmolLM2-135M",
        "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
        269_060_552,
        "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1",
        Tuning(lookahead_seconds=0.04),
    ),
    "large": PublishedModel(
        "HuggingFaceTB/SmolLM2-360M",
        "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
        723_674_912,
        "7aaff6661428bed033abba9522bec81938678642cca3181fe752b6ca9e1e540f",
        Tuning(lookahead_seconds=0.07),
    ),
}


@dataclass(frozen=True)
class Manifest:
    size: str
    source: str  # a repository and its revision, or a directory
    checksums: dict[str, str]  # SHA-256, by file name
    tuning: Tuning

    @classmethod
    def read(cls, directory: Path) -> Self:
        try:
            fields = json.loads((directory / MANIFEST).read_bytes())
            return cls(
                str(fields["size"]),
                str(fields["source"]),
                {name: fields["checksums"][name] for name in PREPARED_FILES},
                Tuning(float(fields["tuning"]["lookahead_seconds"])),
            )
        except FileNotFoundError:
            raise create_model_error(directory, "is from an earlier release, and has no checksums") from None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise create_model_error(directory, f"is damaged: its {MANIFEST} cannot be read") from error

    def write(self, directory: Path) -> None:
        (directory / MANIFEST).write_text(json.dumps(asdict(self), indent=2) + "\n", "utf-8")

    def verify_checksums(self, directory: Path) -> None:
        """Raise ForewordError if a file is damaged. Damaged weights may otherwise run and give wrong predictions."""
        for name, expected in self.checksums.items():
            try:
                is_intact = compute_checksum(directory / name) == expected
            except OSError as error:
                raise create_model_error(
                    directory, f"is damaged: its {name} cannot be read ({error.strerror})"
                ) from error
            if not is_intact:
                raise create_model_error(directory, f"is damaged: its {name} does not match its checksum")


def compute_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def create_model_error(directory: Path, problem: str) -> ForewordError:
    return ForewordError(f"The neural model in {directory} {problem}. Run `foreword download` to prepare it again.")
