#!/usr/bin/env bash
# Reading APKs: an app of our own with planted crashes, with and without R8, and Android's ApiDemos.
source "$(dirname "$0")/../lib.sh"

android_tools
debian dexdump
check_java crates/apk
mvn -B -q -N -f crates/apk/tests/app/pom.xml dependency:copy-dependencies -DoutputDirectory="$TOOLS/kotlin"

ATLAS=$(mktemp -d)
trap 'rm -rf "$ATLAS"' EXIT
bash crates/apk/tests/app/build.sh "$tools" "$TOOLS/kotlin" "$ATLAS"
export ATLAS MORE_APKS="$APIDEMOS_APK"
ignored atlas_
