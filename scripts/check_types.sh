#!/usr/bin/env bash
# mypy names modules after their folders, so it sees the checkout through a link called logitlab.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mypy=$(cd "${BIN:-$root/.venv/bin}" && pwd)/mypy
links=$(mktemp -d)
trap 'rm -r "$links"' EXIT
ln -s "$root" "$links/logitlab"
cd "$links"
"$mypy" --config-file "$root/pyproject.toml" --cache-dir "$root/.mypy_cache" \
  logitlab/{core,data,report,ui,pages,scripts,launcher.py,streamlit_app.py}
