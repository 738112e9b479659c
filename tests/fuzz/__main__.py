"""`python -m tests.fuzz HARNESS FOLDER [libFuzzer's flags]`. FOLDER keeps the corpus and the findings."""

import sys
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["ingest", "classifier"]):
    from tests.fuzz import mutation, seeds, targets

_HARNESSES = {
    "decoders": (targets.fuzz_decoders, seeds.for_decoders, mutation.mutate_body),
    "loki": (targets.fuzz_loki, seeds.for_loki, mutation.mutate_body),
    "archives": (targets.fuzz_files, seeds.for_archives, mutation.mutate_archive),
    "exports": (targets.fuzz_files, seeds.for_exports, mutation.mutate_log),
    "reader": (targets.fuzz_reader, seeds.for_reader, mutation.mutate_log),
}
_FLAGS = ("-max_total_time=600", "-timeout=5", "-rss_limit_mb=1024", "-max_len=40000", "-print_final_stats=1")


def main(name: str, folder: str, *flags: str) -> None:
    target, make_seeds, mutate = _HARNESSES[name]
    corpus = Path(folder, name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(make_seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    targets.diagnose(b"RuntimeError: compile the patterns before the clock starts")

    def mutator(data: bytes, most: int, seed: int) -> bytes:
        return mutate(data, Random(seed), lambda part: atheris.Mutate(part, len(part) + 64))[:most]

    arguments = [sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", *_FLAGS, *flags]
    atheris.Setup(arguments, target, custom_mutator=mutator)
    atheris.Fuzz()


if len(sys.argv) < 3 or sys.argv[1] not in _HARNESSES:
    sys.exit(f"{__doc__} The harnesses are {', '.join(_HARNESSES)}.")
main(*sys.argv[1:])
