# The stand-in phone behind the real adb server.
source "$(dirname "$0")/../lib.sh"
debian adb
ignored real_adb_
