"""Imports point one way, and docs/architecture.md names only what exists."""

import ast
import re
from graphlib import TopologicalSorter

from builds import ROOT

PACKAGE = ROOT / "src" / "hybsur"
MODULES = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")
#: Earliest first. A folder may import those of its own layer and those before it.
BUILDING = [
    {"core", "settings"},
    {"inspiral"},
    {"sources"},
    {"hybrid"},
    {"surrogate", "ringdown"},
    {"validation"},
    {"figures"},
    {"steps"},
]
USING = [{"evaluate"}, {"exchange", "loading"}, {"adapters"}, {"benchmark"}, {"cli"}]


def imports(module):
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import, which the tracking of code would miss"
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
    ours = {name.removeprefix("hybsur.") for name in names if name.startswith("hybsur.")}
    return {candidate for name in ours for candidate in (name, f"{name}.__init__") if candidate in MODULES}


def allowed(folder):
    if folder == "workflow":
        return {"core", "settings", "workflow"}
    for layers, beside in ((BUILDING, set()), (USING, {"core"})):
        for index, layer in enumerate(layers):
            if folder in layer:
                scores_models = (
                    {"evaluate", "loading"} if folder in ("validation", "figures", "steps") else set()
                )
                runs_jobs = {"workflow", "benchmark"} if folder == "steps" else set()
                return set().union(*layers[: index + 1], beside, scores_models, runs_jobs)
    raise AssertionError(f"{folder} is in no layer")


def test_imports_point_to_earlier_layers():
    backwards = [
        f"{module} imports {target}"
        for module in MODULES
        if not module.startswith("__")
        for target in imports(module)
        if target.split(".")[0] not in allowed(module.split(".")[0])
    ]
    assert not backwards


def test_no_modules_import_each_other():
    order = TopologicalSorter({module: imports(module) - {module} for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_the_page_names_every_folder_and_rule_and_only_real_modules():
    named = re.findall(r"`(\w+/[\w/]+\.py)`", PAGE)
    assert [name for name in named if not (PACKAGE / name).exists() and not (ROOT / name).exists()] == []
    assert [
        path.parent.name for path in PACKAGE.glob("*/__init__.py") if f"`{path.parent.name}/`" not in PAGE
    ] == []
    rules = "".join(path.read_text() for path in (ROOT / "workflow" / "rules").glob("*.smk"))
    assert [
        name for name in re.findall(r"^(?:rule|checkpoint) (\w+):", rules, re.M) if name not in PAGE
    ] == []
