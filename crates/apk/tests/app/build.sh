#!/usr/bin/env bash
# build.sh JARS KOTLIN OUT: builds the tests' app in three ways.
#   OUT/plain.apk                   two dex files, with names and lines
#   OUT/shrunk.apk, OUT/mapping.txt through R8
#   OUT/split/                      a base APK, and a split with the German labels
# JARS holds r8.jar and android-all.jar, and KOTLIN what pom.xml lists. It also needs Debian's
# aapt and android-framework-res.
set -euo pipefail
jars=$1 kotlin=$2 out=$3 app=$(cd "$(dirname "$0")" && pwd)
cd "$out"
mkdir -p classes generated plain shrunk split

aapt2 compile --dir "$app/res" -o resources.zip
link=(aapt2 link -I /usr/share/android-framework-res/framework-res.apk --manifest "$app/AndroidManifest.xml")
"${link[@]}" --java generated -o plain.apk resources.zip
"${link[@]}" --enable-sparse-encoding -o shrunk.apk resources.zip
"${link[@]}" --split split/de.apk:de -o split/base.apk resources.zip

libraries=$(printf '%s:' "$kotlin"/*-desktop-*.jar "$kotlin"/kotlin-stdlib-2*.jar)$jars/android-all.jar
java -cp "$kotlin/*" org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -no-stdlib -no-reflect -Werror \
  -Xplugin="$(echo "$kotlin"/kotlin-compose-compiler-plugin-*.jar)" -cp "$libraries" -d classes "$app/src"
find "$app/src" generated -name '*.java' -print0 |
  xargs -0 javac --release 11 -proc:none -Xlint:all,-classfile,-deprecation -Werror -cp "$libraries:classes" -d classes

jdk=$(java -XshowSettings:properties -version 2>&1 | sed -n "s/^ *java.home = //p")
dex() {
  local tool=$1 folder=$2 known=(--lib "$jars/android-all.jar" --lib "$jdk") jar
  shift 2
  for jar in "$kotlin"/*-desktop-*.jar "$kotlin"/kotlin-stdlib-2*.jar; do known+=(--classpath "$jar"); done
  java -cp "$jars/r8.jar" "com.android.tools.r8.$tool" --min-api 26 "${known[@]}" --output "$folder" "$@"
}
mapfile -t second < <(find classes -name 'Edit*.class')
mapfile -t first < <(find classes -name '*.class' ! -name 'Edit*')
dex D8 plain --classpath classes "${second[@]}"
mv plain/classes.dex second.dex
dex D8 plain --classpath classes "${first[@]}"
mv second.dex plain/classes2.dex
dex R8 shrunk --release --pg-conf "$app/rules.pro" --pg-map-output mapping.txt "${first[@]}" "${second[@]}"

(cd plain && aapt add ../plain.apk classes.dex classes2.dex && aapt add ../split/base.apk classes.dex classes2.dex) >/dev/null
(cd shrunk && aapt add ../shrunk.apk classes.dex) >/dev/null
