#!/bin/sh
# Installs an unoptimised wheel in the active virtual environment, and checks it and its types.
# That environment needs the packages of .ci/requirements.txt.
set -eu
cd "$(dirname "$0")/../.."

if cargo tree --locked --no-default-features --features python --edges normal --format '{p} {l}' | grep GPL; then exit 1; fi
rm -rf target/wheel
maturin build --quiet --profile dev --config profile.dev.opt-level=0 --compression-level 1 --out target/wheel
pip install --quiet --force-reinstall target/wheel/*.whl
mypy --strict --cache-dir target/mypy assets/python tests/python
python -m mypy.stubtest --concise tabiya._native
pytest --quiet
