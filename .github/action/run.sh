#!/usr/bin/env bash
# The last step of the action in action.yml. Its inputs come as variables, so that none is read as code.
set -euo pipefail

flags=(--device="$REENACT_DEVICE" --apk="$REENACT_APK" --out="$REENACT_OUT" --clear-data --device-timeout=90)
# A runner may forbid bubblewrap its namespaces.
flags+=(--own-apk)
[[ -z ${REENACT_MAPPING:-} ]] || flags+=(--mapping="$REENACT_MAPPING")
[[ -z ${REENACT_CONFIG:-} ]] || flags+=(--config="$REENACT_CONFIG")
[[ $REENACT_COMMAND != replay ]] || flags+=(--expect-fixed --junit="$REENACT_OUT/junit.xml")
exec reenact "$REENACT_COMMAND" "${flags[@]}" -- "$REENACT_PATH"
