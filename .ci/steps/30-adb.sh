# The stand-in phone behind the real adb server, and its scripts under Android's own shell.
source "$(dirname "$0")/../lib.sh"
debian adb mksh
ignored real_adb_ mksh_
