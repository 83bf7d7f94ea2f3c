"""What a step depends on, read from its source so that the Snakefile never imports it."""

import ast
import hashlib
from functools import cache
from pathlib import Path

_SOURCE_ROOT = Path(__file__).parents[2]


def settings_used(step: str) -> list[str]:
    """The keyword-only arguments of the step's function."""
    functions = [node for node in _tree(f"hybsur.steps.{step}").body if isinstance(node, ast.FunctionDef)]
    return [argument.arg for node in functions if node.name == step for argument in node.args.kwonlyargs]


@cache
def code_digest(step: str) -> str:
    """A hash of the step's module and of every hybsur module that it imports, however indirectly."""
    modules, pending = set(), [f"hybsur.steps.{step}"]
    while pending:
        module = pending.pop()
        if module not in modules:
            modules.add(module)
            pending += _imports(module)
    return hashlib.sha256(b"".join(_path(module).read_bytes() for module in sorted(modules))).hexdigest()[:16]


@cache
def _imports(module: str) -> list[str]:
    names = []
    for node in ast.walk(_tree(module)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    # Settings reach a step as values, which are tracked on their own.
    ours = [name for name in names if name.startswith("hybsur.") and not name.startswith("hybsur.settings")]
    return [name for name in ours if _path(name).is_file()]


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(_path(module).read_bytes())


def _path(module: str) -> Path:
    return _SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")
