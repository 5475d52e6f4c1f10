# Exported scripts, run against the demo app through the real adb and the real Appium, and
# Maestro's flows read by its own parser.
source "$(dirname "$0")/../lib.sh"
debian adb
venv appium-client Appium-Python-Client==6.0.9 ruff==0.17.8 mypy==2.5.0
export REENACT_APPIUM_PYTHON="$TOOLS/appium-client/bin/python"
export REENACT_APPIUM_HOME="$TOOLS/appium"
[[ -f "$REENACT_APPIUM_HOME/.wanted" ]] || bash .ci/steps/31-appium.sh

driver=crates/replay/src/export/driver.py
"$TOOLS/appium-client/bin/ruff" check --no-cache "$driver"
"$TOOLS/appium-client/bin/mypy" --cache-dir "$TOOLS/appium-client/mypy" "$driver"

android_tools
check_java crates/replay
mvn -B -q -N -f crates/replay/tests/maestro/pom.xml dependency:copy-dependencies -DoutputDirectory="$TOOLS/maestro"
export MAESTRO_CLASSPATH="$TOOLS/maestro/*"
javac -proc:none -Xlint:all,-path,-classfile -Werror -cp "$MAESTRO_CLASSPATH" -d "$TOOLS/maestro" crates/replay/tests/maestro/Parse.java

ignored exported_
