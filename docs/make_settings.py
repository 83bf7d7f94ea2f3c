"""Write docs/settings.md from the fields of hybsur.settings and their docstrings."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hybsur.settings.base import Section
from hybsur.settings.build import Settings

_OPENING = """\
# Settings

A build reads its settings from YAML files and the command line. Later ones win, and whatever is left out or empty
takes its default. An unknown key or a value out of range stops the build before any job runs. Changing a setting
reruns only the steps that it affects. Times are in units of the total mass M.

```sh
snakemake --cores all --configfile config/local.yaml mine.yaml --config runs=data/runs.tsv
```

A section's settings are nested under its name, so `hybrid.window_orbits` is written:

```yaml
hybrid:
  window_orbits: 2
```

Paths are relative to the folder in which the build runs. This page is written by `python docs/make_settings.py`.
"""
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
_KINDS = {"boolean": "true or false", "string": "text", "array": "list"}


def settings_page() -> str:
    return "\n".join([_OPENING, *_tables(Settings(), "")])


def _tables(section: Section, path: str, description: str = "") -> Iterator[str]:
    yield f"## `{path}`\n" if path else "## Top level\n"
    if description:
        yield description + "\n"
    yield "| Setting | Default | Values | Meaning |\n|---|---|---|---|"
    schema, inner = section.model_json_schema()["properties"], []
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, Section):
            inner.append((value, f"{path}.{name}".lstrip("."), field.description or ""))
        elif field.description:
            default = "none" if value is None else "`" + json.dumps(value).replace('"', "") + "`"
            meaning = " ".join(field.description.split()).replace("|", r"\|")
            yield f"| `{name}` | {default} | {_values(schema[name])} | {meaning} |"
        else:
            raise SystemExit(f"the setting {path}.{name} needs a docstring")
    yield ""
    for arguments in inner:
        yield from _tables(*arguments)


def _values(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return ", or ".join(_values(choice) for choice in schema["anyOf"] if choice.get("type") != "null")
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "prefixItems" in schema:
        return f"{len(schema['prefixItems'])} values, each {_values(schema['prefixItems'][0])}"
    bounds = ", ".join(f"{sign} {schema[key]:g}" for key, sign in _BOUNDS.items() if key in schema)
    return f"{_KINDS.get(schema['type'], schema['type'])} {bounds}".strip()


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(settings_page(), encoding="utf-8")
