#!/usr/bin/env bash
# The first step of the action in action.yml, on an Ubuntu runner.
set -euo pipefail

case $INPUT_COMMAND in
  replay | reproduce) ;;
  *) echo "command must be replay or reproduce" >&2 && exit 2 ;;
esac
case $INPUT_DEVICE in
  jvm) sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap ;;
  emulator) sudo chown "$USER" /dev/kvm ;;
  *) echo "device must be jvm or emulator" >&2 && exit 2 ;;
esac

root="$RUNNER_TEMP/reenact"
if [[ ! -x $root/bin/reenact ]]; then
  rustup toolchain install stable --profile minimal
  cargo +stable install --locked --path "$GITHUB_ACTION_PATH/crates/cli" --root "$root" --target-dir "$root/build"
  # An emulator needs the room.
  rm -rf "$root/build"
  echo "$root/bin" >>"$GITHUB_PATH"
fi
