#!/usr/bin/env bash
# build.sh JARS OUT: builds the tests' two apps into OUT/faulty.apk and OUT/ledger.apk.
# JARS holds r8.jar and android-all.jar. It also needs Debian's aapt and android-framework-res.
set -euo pipefail
jars=$1 out=$2 tests=$(cd "$(dirname "$0")/.." && pwd)
jdk=$(java -XshowSettings:properties -version 2>&1 | sed -n "s/^ *java.home = //p")
cd "$out"

# build NAME FOLDER [SOURCE...]
build() {
  local name=$1 app=$2
  shift 2
  rm -rf classes generated
  mkdir classes generated
  aapt package -f -M "$app/AndroidManifest.xml" -S "$app/res" -J generated \
    -I /usr/share/android-framework-res/framework-res.apk -F "$name.apk"
  javac --release 11 -proc:none -Xlint:all,-classfile -Werror -cp "$jars/android-all.jar" -d classes \
    "$app/src/org/example/$name"/*.java generated/R.java "$@"
  java -cp "$jars/r8.jar" com.android.tools.r8.D8 --min-api 26 --lib "$jars/android-all.jar" \
    --lib "$jdk" --output . "classes/org/example/$name"/*.class
  aapt add "$name.apk" classes.dex >/dev/null
}

# A method that is near the JVM's limit of 64 KB, as the tables of an icon library are.
cat >Table.java <<END
package org.example.faulty;
final class Table {
  static Object row() { return new Object(); }
  static Object[] rows() { return new Object[] {$(printf 'row(),%.0s' {1..5000})}; }
}
END
build faulty "$tests/app" Table.java
build ledger "$tests/ledger"
