# Retraces a small Java program that Debian's ProGuard has obfuscated.
source "$(dirname "$0")/../lib.sh"
debian default-jdk-headless proguard-cli
ignored proguard_
