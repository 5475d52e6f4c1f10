# The Python of the benchmarks and of CI. The export step lints the Appium driver, beside its client.
source "$(dirname "$0")/../lib.sh"
venv python-lint ruff==0.17.8 mypy==2.5.0 numpy rapidfuzz
"$TOOLS/python-lint/bin/ruff" check --no-cache benches .ci/inline_exports.py
"$TOOLS/python-lint/bin/mypy" --cache-dir "$TOOLS/python-lint/mypy" benches/lcs/rapidfuzz_cpp.py benches/apk/peer.py .ci/inline_exports.py
