# The round trip through a real Label Studio, which the test starts on loopback.
source "$(dirname "$0")/../lib.sh"
debian chromium chromium-driver curl
venv label-studio label-studio==1.23.2
LABEL_STUDIO="$TOOLS/label-studio/bin/label-studio" ignored label_studio_takes_
