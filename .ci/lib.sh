# Shared by the steps, which install what their ignored tests need and then run them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Outside programs are kept between runs, away from the checkout.
TOOLS="${REENACT_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/reenact-ci}"
mkdir -p "$TOOLS"

# Installs the Debian packages that are missing.
debian() {
  local missing=() package sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 \
    install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# venv NAME REQUIREMENT...: makes $TOOLS/NAME a Python environment that holds them.
venv() {
  local folder="$TOOLS/$1"
  shift
  [[ "$(cat "$folder/.requirements" 2>/dev/null)" == "$*" ]] && return 0
  python3 -m venv --clear "$folder"
  "$folder/bin/pip" install -q --disable-pip-version-check --no-compile "$@"
  echo "$*" >"$folder/.requirements"
}

# ignored PREFIX...: runs the workspace's ignored tests whose names hold one of these.
# One build serves every step, and a name that matches nothing is an error.
ignored() {
  local log
  log=$(mktemp)
  cargo test --tests -- --ignored "$@" 2>&1 | tee "$log"
  grep -q '^test .* ok$' "$log" || { echo "no ignored test matches: $*"; return 1; }
  rm "$log"
}

# Sets $tools to a folder with what builds an Android app and formats Java, and $APIDEMOS_APK.
android_tools() {
  command -v mvn >/dev/null || debian maven default-jdk-headless
  command -v npm >/dev/null || debian npm
  debian bubblewrap aapt android-framework-res

  tools="$TOOLS/jvm"
  mkdir -p "$tools"
  jar() {
    [[ -f "$tools/$1.jar" ]] || mvn -B -q -N -f crates/jvm/java/pom.xml dependency:copy \
      -Dartifact="$2" -DoutputDirectory="$tools" -Dmdep.stripVersion -Dmdep.stripClassifier
  }
  jar google-java-format com.google.googlejavaformat:google-java-format:1.28.0:jar:all-deps
  jar r8 com.android.tools:r8:9.4.34
  jar android-all org.robolectric:android-all:8.1.0-robolectric-4611349

  [[ -d "$tools/node_modules/android-apidemos" ]] ||
    npm install --silent --ignore-scripts --prefix "$tools" android-apidemos@5.0.0
  export APIDEMOS_APK="$tools/node_modules/android-apidemos/apks/ApiDemos-debug.apk"
}

# check_java FOLDER: needs android_tools.
check_java() {
  find "$1" -name '*.java' -print0 |
    xargs -0 java -jar "$tools/google-java-format.jar" --dry-run --set-exit-if-changed
}
