import pytest

from bench.errors.__main__ import main
from bench.errors.source import errors_in

PYTHON = """
def verify(depth):
    assert depth, "A depth is needed"
    if depth % 2:
        raise ValueError(f"A depth of {depth} is " + "odd")
    logger.error("Depth %d is deep", depth)
    raise ValueError(str(depth))
"""
CPP = """
#define CHECK(X) \\
  return Status(Status::Code::INTERNAL, "in a macro")
Status
Gate::Validate(int sides)
{
  return Status(
      Status::Code::INVALID_ARG, "a gate; with " + std::to_string(sides) + " sides"
      " is open");
}
"""
JAVA = """
class Gate {
    public void open(int sides) {
        logger.error("Gate {} is stuck", name, e);
        throw new IllegalStateException("No sides: " + sides, e);
    }
}
"""


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "a.py",
            PYTHON,
            [
                (3, "verify", "AssertionError", "A depth is needed"),
                (5, "verify", "ValueError", "A depth of 7 is odd"),
                (6, "verify", "", "Depth 7 is deep"),
            ],
        ),
        ("a.cc", CPP, [(7, "Validate", "INVALID_ARG", "a gate; with 7 sides is open")]),
        ("A.java", JAVA, [(4, "open", "", "Gate 7 is stuck"), (5, "open", "IllegalStateException", "No sides: 7")]),
    ],
)
def test_each_error_with_words_of_its_own_is_read_from_the_source(tmp_path, name, source, expected):
    (tmp_path / name).write_text(source)
    assert [error[1:] for error in errors_in(tmp_path / name, name)] == expected


def test_the_report_gives_each_errors_cause_and_the_share_that_is_named(tmp_path, capsys):
    (tmp_path / "vllm/config").mkdir(parents=True)
    (tmp_path / "vllm/config/warp.py").write_text(PYTHON)
    main(["vllm", str(tmp_path / "vllm"), "--show", "list"])
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].startswith("configuration\tplace\tserver.bad-arguments\tvllm/config/warp.py:5\t")
    assert ["all", "0", "2", "1", "0", "67%"] in [line.split() for line in lines]


def test_a_folder_with_none_of_the_programs_errors_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["triton", str(tmp_path)])
    assert "found none of triton's errors" in capsys.readouterr().err
