#!/usr/bin/env bash
# The JVM device: its Java, two apps of our own, Android's ApiDemos, and a small case of each
# experiment on real apps.
source "$(dirname "$0")/../lib.sh"

android_tools
debian adb
check_java crates/jvm

# The crate embeds its Java folder whole, so that is never built in place.
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cp -r crates/jvm/java "$build"
mvn -B -q -f "$build/java/pom.xml" -Dmaven.compiler.failOnWarning=true compile

bash crates/jvm/tests/app/build.sh "$tools" "$build"
export FAULTY_APK="$build/faulty.apk" LEDGER_APK="$build/ledger.apk"
# An empty cache, so that the first use is tested too.
export XDG_CACHE_HOME="$build/cache"
RUST_TEST_THREADS=2 ignored jvm_
