# The review page in real Chromium, and patches through javac.
source "$(dirname "$0")/../lib.sh"
debian chromium chromium-driver curl git junit4 junit5
command -v javac >/dev/null || debian default-jdk-headless
jars=(/usr/share/java/{junit4,hamcrest,junit-jupiter-api,junit-platform-commons,opentest4j,apiguardian-api}.jar)
JUNIT_CLASSPATH=$(IFS=: && echo "${jars[*]}") ignored review_page_in_chromium_ junit_javac_
