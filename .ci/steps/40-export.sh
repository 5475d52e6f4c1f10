# Exported scripts, run against the demo app through the real adb and the real Appium.
source "$(dirname "$0")/../lib.sh"
debian adb
venv appium-client Appium-Python-Client==6.0.9 ruff==0.17.8 mypy==2.5.0
export REENACT_APPIUM_PYTHON="$TOOLS/appium-client/bin/python"
export REENACT_APPIUM_HOME="$TOOLS/appium"
[[ -f "$REENACT_APPIUM_HOME/.wanted" ]] || bash .ci/steps/31-appium.sh

driver=crates/replay/src/export/driver.py
"$TOOLS/appium-client/bin/ruff" check --no-cache "$driver"
"$TOOLS/appium-client/bin/mypy" --cache-dir "$TOOLS/appium-client/mypy" "$driver"

ignored exported_
