"""Reads the errors out of Python, C++ and Java source. Nothing is imported or run."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Error(NamedTuple):
    file: str
    """From the folder that was given, with its name first."""
    line: int
    function: str
    kind: str
    """An exception's type, or a Triton status. It is empty for a line that is only logged."""
    message: str


VALUE = "7"
"""Stands for whatever a message is filled in with. It passes for a number or a name, and hints at nothing."""
_CALLS = {
    ".cc": re.compile(
        r"\b(?:(?:Status|TRITONSERVER_ErrorNew)\(\s*(?:Status::Code::|TRITONSERVER_ERROR_)(?P<status>\w+),"
        r"|throw (?P<thrown>\w+)\(|LOG_ERROR\b)"
    ),
    ".java": re.compile(r"\bthrow new (?P<thrown>\w+)\(|\blogger\.error\("),
}
_CALLS[".h"] = _CALLS[".cc"]
_MACRO = re.compile(r"^#define(?:.*\\\n)*.*", re.MULTILINE)
_STATEMENT = re.compile(r'(?:"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'|[^;"])*')
_LITERAL = re.compile(r'"((?:\\.|[^"\\])*)"')
_FUNCTIONS = {
    ".java": re.compile(r"^ +(?:public|private|protected) [\w<>\[\], .?]*?(\w+)\(", re.MULTILINE),
    ".cc": re.compile(r"^(?:\w+::)*(\w+)\(", re.MULTILINE),
}
_FUNCTIONS[".h"] = _FUNCTIONS[".cc"]
_PLACEHOLDER = re.compile(r"%[-\d.]*[sdrf]|\{\w*\}")
_WORDS = re.compile(r"[A-Za-z]{2}\W+[A-Za-z]{2}")


def errors_in(path: Path, name: str) -> list[Error]:
    """Leaves out those that have no words of their own, such as `raise ValueError(str(error))`."""
    text = path.read_text(errors="replace")
    found = _in_python(text, name) if path.suffix == ".py" else _in_braces(text, name, path.suffix)
    return [error for error in found if _WORDS.search(error.message)]


def _in_python(text: str, name: str) -> Iterator[Error]:
    try:
        tree = ast.parse(text)
    except SyntaxError:  # It was written for a newer Python.
        return
    for node, function in _statements(tree, "<module>"):
        match node:
            case ast.Raise(exc=ast.Call(func=ast.Name(id=kind) | ast.Attribute(attr=kind)) as call):
                arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
                # Raising `error.__class__` again in new words is how a failed import is explained.
                kind = "ImportError" if kind == "__class__" else kind
                yield Error(name, node.lineno, function, kind, max(map(_text_of, arguments), key=len, default=""))
            case ast.Assert(msg=ast.expr() as message):
                yield Error(name, node.lineno, function, "AssertionError", _text_of(message))
            case ast.Expr(ast.Call(func=ast.Attribute(ast.Name("logger" | "logging"), "error"), args=[first, *_])):
                yield Error(name, node.lineno, function, "", _PLACEHOLDER.sub(VALUE, _text_of(first)))


def _statements(parent: ast.AST, function: str) -> Iterator[tuple[ast.AST, str]]:
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, ast.expr):
            yield node, function
            is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            yield from _statements(node, node.name if is_function else function)


def _text_of(node: ast.expr) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(map(_text_of, parts))
        case ast.BinOp(left, ast.Add(), right):
            return _text_of(left) + _text_of(right)
        case ast.BinOp(template, ast.Mod()) | ast.Call(ast.Attribute(template, "format")):
            return _PLACEHOLDER.sub(VALUE, _text_of(template))
    return VALUE


def _in_braces(text: str, name: str, suffix: str) -> Iterator[Error]:
    """C++ and Java are not parsed. A message is the string literals of its statement, with a value between them."""
    text = _MACRO.sub(lambda macro: "\n" * macro[0].count("\n"), text)
    functions = [(found.start(), found[1]) for found in _FUNCTIONS[suffix].finditer(text)]
    for call in _CALLS[suffix].finditer(text):
        parts = _LITERAL.split(_STATEMENT.match(text, call.end())[0])
        message = "".join(
            part.replace("\\n", " ").replace("\\", "") if index % 2 else VALUE * _is_value(part)
            for index, part in enumerate(parts)
        )
        function = next((function for start, function in reversed(functions) if start < call.start()), "")
        kind = call.groupdict().get("status") or call["thrown"] or ""
        yield Error(name, text.count("\n", 0, call.start()) + 1, function, kind, message.replace("{}", VALUE))


def _is_value(code: str) -> bool:
    """Takes what stands between two literals. After a comma come other arguments, such as the exception to log."""
    return bool(re.search(r"\w", re.sub(r"std::string|std::endl|\.c_str|String\.format|(?s:^\s*,.*)", "", code)))
