# The stand-in phone behind the real adb server, its scripts under Android's own shell, and the
# questions that are asked on a terminal.
source "$(dirname "$0")/../lib.sh"
debian adb bsdutils mksh
ignored real_adb_ mksh_ real_terminal_
