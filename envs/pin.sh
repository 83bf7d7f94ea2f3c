#!/usr/bin/env bash
# Rewrite the pinned requirements from pyproject.toml. Add --upgrade to move to the newest releases.
set -euo pipefail
cd "$(dirname "$0")/.."
compile=(uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate)
"${compile[@]}" --all-extras --output-file envs/requirements-dev.txt "$@"
"${compile[@]}" --extra pipeline --extra slurm --constraints envs/requirements-dev.txt --output-file envs/requirements.txt "$@"
# Snakemake copies this file elsewhere, so it cannot refer to requirements.txt.
{
    printf '%s\n' "# Written by envs/pin.sh." "name: hybsur" "channels: [conda-forge, nodefaults]"
    printf '%s\n' "dependencies:" "  - python=3.11" "  - pip" "  - pip:"
    sed 's/^/      - /' envs/requirements.txt
} >envs/hybsur.yaml
