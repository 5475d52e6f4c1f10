#
# Needs adb and awk. ANDROID_SERIAL chooses the device; REENACT_CLEAR_DATA=1 clears the app's
# data first. Exit status: 0 no crash, 1 the app crashed, 2 a step or a secret is missing,
# 3 no device. The steps are at the end.
set -u
LC_ALL=C
export LC_ALL
dump=/data/local/tmp/reenact-export.xml
undo=''
current='the launch'

quote() { printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"; }
phone() { "${ADB:-adb}" shell "$*" </dev/null; }
quit() { printf '%s\n' "$2" >&2; exit "$1"; }
need_secret() { [ -n "$2" ] || quit 2 "set $1"; }
step() { check_crash; current=$1; printf '%s\n' "$1"; }

# Whatever is changed on the phone is put back at the end, the last change first.
later() { undo="$1; $undo"; }
put() {
  old=$(phone settings get "$1" "$2")
  case $old in
    null) later "settings delete $1 $2" ;;
    *) later "settings put $1 $2 $(quote "$old")" ;;
  esac
  phone settings put "$1" "$2" "$3"
}

log() {
  phone logcat -b crash -b main -b system -d -v threadtime -T "$since.000" \
    "AndroidRuntime:E libc:F DEBUG:F ActivityManager:E '*:S'"
}
crashes() { log | grep -c -E "(Process: |>>> |ANR in )$package([,: ]|\$)"; }
check_crash() { [ "$(crashes)" -le "$earlier" ] || quit 1 "$(log)
The app crashed after $current"; }

# Waits for the screen to settle, and reads it.
# A dump locks the rotation as it finds the display, so that is set again.
look() {
  screen=$(phone "rm -f $dump; uiautomator dump $dump >/dev/null; settings put system user_rotation $rotation; cat $dump" 2>/dev/null)
}

# The system reports an app that does not respond only once a key has waited for five seconds.
await_crash() {
  phone 'input keyevent 0 >/dev/null 2>&1 & sleep 1' || quit 3 'the device is gone'
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    check_crash
    phone sleep 1 || quit 3 'the device is gone'
  done
  check_crash
}

# Prints "left top right bottom x y characters" of the widget that fits the name=value arguments.
search() {
  printf '%s' "$screen" | awk '
    function utf8(n) {
      if (n < 128) return sprintf("%c", n)
      if (n < 2048) return sprintf("%c%c", 192 + int(n / 64), 128 + n % 64)
      if (n < 65536) return sprintf("%c%c%c", 224 + int(n / 4096), 128 + int(n / 64) % 64, 128 + n % 64)
      return sprintf("%c%c%c%c", 240 + int(n / 262144), 128 + int(n / 4096) % 64, 128 + int(n / 64) % 64, 128 + n % 64)
    }
    function plain(s,  out, name) {
      while (match(s, /&[#a-z0-9]+;/)) {
        name = substr(s, RSTART + 1, RLENGTH - 2)
        out = out substr(s, 1, RSTART - 1) (name in entity ? entity[name] : utf8(substr(name, 2) + 0))
        s = substr(s, RSTART + RLENGTH)
      }
      return out s
    }
    function trim(s) { sub(/^[ \t\r\n]+/, "", s); sub(/[ \t\r\n]+$/, "", s); return s }
    BEGIN {
      RS = "<"; depth = 0; want["across"] = want["down"] = 50
      entity["amp"] = "&"; entity["lt"] = "<"; entity["gt"] = ">"; entity["quot"] = "\""; entity["apos"] = "\047"
      for (i = 1; i < ARGC; i++) { at = index(ARGV[i], "="); want[substr(ARGV[i], 1, at - 1)] = substr(ARGV[i], at + 1) "" }
      ARGC = 1
    }
    /^\/node/ { depth-- }
    /^node / {
      parent[++n] = open[depth] + 0
      rest = substr($0, 5)
      while (match(rest, /[A-Za-z-]+=["\047]/)) {
        name = substr(rest, RSTART, RLENGTH - 2); mark = substr(rest, RSTART + RLENGTH - 1, 1)
        rest = substr(rest, RSTART + RLENGTH); at = index(rest, mark)
        node[n, name] = plain(substr(rest, 1, at - 1)); rest = substr(rest, at + 1)
      }
      if (rest !~ /\//) open[++depth] = n
      id[n] = node[n, "resource-id"]; sub(/.*:id\//, "", id[n])
      within[n] = id[parent[n]] != "" ? id[parent[n]] : within[parent[n]]
      place[n] = count[node[n, "class"], id[n], within[n]]++
      field[n] = node[n, "class"] ~ /EditText$|AutoCompleteTextView$/
      own = trim(node[n, field[n] ? "hint" : "text"]); described = trim(node[n, "content-desc"])
      if (own == "" || described == want["label"] && described != "") own = described
      for (i = n; i && own != ""; i = parent[i]) {
        if (label[i] == "") label[i] = own
        if (own == want["near"]) holds[i] = 1
      }
    }
    END {
      for (i = 1; i <= n; i++) {
        if (node[i, "enabled"] == "false" || want["scrolls"] != "" && node[i, "scrollable"] != "true") continue
        if (want["id"] != "" && id[i] != want["id"] || want["label"] != "" && label[i] != want["label"]) continue
        foreign = want["kind"] != "" && node[i, "class"] != want["kind"]
        if (foreign && want["id"] want["label"] == "") continue
        away = 0
        for (j = i; want["near"] != "" && !holds[j] && j; j = parent[j]) away += node[parent[j], "scrollable"] == "true" ? 99 : 1
        if (away >= 99 || !j) continue
        inert = node[i, "clickable"] != "true" && node[i, "scrollable"] != "true" && !field[i]
        off = place[i] - want["index"]; if (off < 0) off = -off
        cost = (((away * 2 + foreign) * 2 + inert) * 2 + (want["within"] != "" && within[i] != want["within"])) * 1000 + off
        # Of equals the innermost wins, as the label is drawn there.
        if (!best || cost < least || cost == least && parent[i] == best) { best = i; least = cost }
      }
      if (want["pixels"] != "") { best = 0; edges = want["pixels"] } else if (best) edges = node[best, "bounds"]; else exit 1
      gsub(/[^0-9-]+/, " ", edges); split(edges, e, " ")
      size = node[best, "text"] == node[best, "hint"] ? 0 : length(node[best, "text"])
      if (!best || node[best, "password"] == "true" && node[best, "text"] == "") size = 64
      printf "%d %d %d %d %d %d %d\n", e[1], e[2], e[3], e[4], e[1] + (e[3] - e[1]) * want["across"] / 100, e[2] + (e[4] - e[2]) * want["down"] / 100, size
    }' "$@"
}

found() {
  place=$(search "$@") || return 1
  read -r left top right bottom x y size <<END
$place
END
}

# Looks a few times for a late widget, then scrolls to it.
locate() {
  for _ in 1 2 3; do
    look
    found "$@" && return
    check_crash
    phone sleep 1
  done
  for way in up down; do
    before='' scrolls=0
    while [ "$screen" != "$before" ] && [ $((scrolls += 1)) -le 30 ] && found scrolls=yes; do
      before=$screen
      stroke "$way"
      look
      found "$@" && return
    done
  done
  return 1
}

stroke() {
  dx=$(((right - left) * 35 / 100)) dy=$(((bottom - top) * 35 / 100))
  case $1 in
    up) dx=0 dy=$((-dy)) ;;
    down) dx=0 ;;
    left) dx=$((-dx)) dy=0 ;;
    right) dy=0 ;;
  esac
  phone input swipe $((x - dx)) $((y - dy)) $((x + dx)) $((y + dy)) 500
}

tap() { locate "$@" && phone input tap "$x" "$y"; }
long_press() { locate "$@" && phone input swipe "$x" "$y" "$x" "$y" 1000; }
swipe() { direction=$1; shift; locate "$@" && stroke "$direction"; }
double_tap() { locate "$@" && phone "input tap $x $y & sleep 0.15; input tap $x $y; wait"; }
pick() { type_text "$@" && phone input keyevent 61; }
pause() { phone sleep "$(($1 / 1000)).$(printf %03d $(($1 % 1000)))"; }

# Moves a finger between two places in the located widget, each as percent across and down.
drag() {
  width=$((right - left - 1)) height=$((bottom - top - 1))
  phone input swipe $((left + width * $1 / 100)) $((top + height * $2 / 100)) \
    $((left + width * $3 / 100)) $((top + height * $4 / 100)) 500
}

slide() {
  end=$1 begin=$(($1 < 50 ? 75 : 25))
  shift
  locate "$@" || return
  if [ $((bottom - top)) -gt $((right - left)) ]; then
    drag 50 $((100 - begin)) 50 $((100 - end))
  else
    drag "$begin" 50 "$end" 50
  fi
}

edge_swipe() {
  look
  found "pixels=$(printf '%s' "$screen" | tr '<' '\n' | sed -n 's/.* bounds="\([^"]*\)".*/\1/p' | head -n 1)" || return
  case $1 in
    right) drag 0 50 67 50 ;;
    left) drag 100 50 33 50 ;;
    down) drag 50 0 50 67 ;;
    up) drag 50 100 50 33 ;;
  esac
}

press() { look; phone input keyevent "$1"; }

type_text() {
  text=$1
  shift
  case $text in *[!\ -~]*) quit 2 "adb types printable ASCII only: $current" ;; esac
  locate "$@" || return
  keys=123
  while [ $((size -= 1)) -ge 0 ]; do keys="$keys 67 112"; done
  calls="input tap $x $y && sleep 0.2 && input keyevent $keys"
  # `input text` reads %s as a space, so a literal one goes in two calls.
  while [ -n "$text" ]; do
    case $text in
      *%s*) piece=${text%%\%s*}% text=s${text#*%s} ;;
      *) piece=$text text='' ;;
    esac
    calls="$calls && input text $(quote "$(printf '%s' "$piece" | sed 's/ /%s/g')")"
  done
  phone "$calls" || return
  keyboard=$(phone 'dumpsys input_method | grep Shown=')
  case $keyboard in
    *mIsInputViewShown=false*) ;;
    *mInputShown=true*) phone input keyevent 4 ;;
  esac
}

landscape() {
  look
  put system accelerometer_rotation 0
  rotation=$([ "$1" = on ] && echo 1 || echo 0)
  phone settings put system user_rotation "$rotation"
}

dark_mode() {
  look
  old=$(phone cmd uimode night) || return
  later "cmd uimode night $(quote "${old##* }")"
  phone cmd uimode night "$([ "$1" = on ] && echo yes || echo no)" >/dev/null
}

offline() {
  case $("${ADB:-adb}" get-serialno) in
    *:* | *_adb-tls*) [ "$(phone getprop ro.kernel.qemu)" = 1 ] || quit 2 'going offline would cut the wireless adb link' ;;
  esac
  look
  [ "$(phone settings get global wifi_on)" = 0 ] && later 'svc wifi disable' || later 'svc wifi enable'
  # With several SIMs, the key ends in the number of the one for data.
  data=$(phone 'settings get global mobile_data$(settings get global multi_sim_data_call)')
  [ "$data" != null ] || data=$(phone settings get global mobile_data)
  [ "$data" = 0 ] && later 'svc data disable' || later 'svc data enable'
  state=$([ "$1" = on ] && echo disable || echo enable)
  phone "svc wifi $state && svc data $state"
}

start() { ! phone am start -W "$@" 2>&1 | grep '^Error' >&2; }
resume() { start -a android.intent.action.MAIN -c android.intent.category.LAUNCHER -f "${1:-0x10200000}" -n "$(quote "$launcher")"; }
leave() { press 3; look; }
background() { leave; resume; }
process_death() { leave; phone "am kill $package; sleep 1; am kill $package"; resume; }
open_link() { look; start -a android.intent.action.VIEW -d "$(quote "$1")" "$package"; }

deny_permissions() {
  leave
  for name in $(phone dumpsys package "$package" | sed -n '/runtime permissions:/,$s/^ *\([A-Za-z0-9_.]*\): granted=true.*/\1/p'); do
    phone pm revoke "$package" "$name" 2>/dev/null && later "pm grant $package $name"
  done
  resume
}

# The flag clears the task, since a stop leaves another app's picker on top of it.
launch() { phone am force-stop "$package"; resume 0x10208000 || quit 3 "cannot start $package"; }

relaunch() {
  look
  [ "$1" = off ] || [ "${REENACT_CLEAR_DATA:-}" != 1 ] || phone pm clear "$package" >/dev/null
  launch
}

# Only the Settings app can switch this option.
finish_activities() {
  [ "$([ "$(phone settings get global always_finish_activities)" = 1 ] && echo on || echo off)" = "$1" ] ||
    quit 2 "switch \"Don't keep activities\" $1 in the developer options"
}

put_file() {
  path=$(quote "/sdcard/$2")
  scan="am broadcast -a android.intent.action.MEDIA_SCANNER_SCAN_FILE -d $(quote "file:///sdcard/$2")"
  ! phone stat -c %s "$path" >/dev/null 2>&1 || quit 2 "the device already has a file /sdcard/$2"
  later "rm -f $path; $scan"
  case $1 in -*) set -- "./$1" "$2" ;; esac
  "${ADB:-adb}" push "$1" "/sdcard/$2" >/dev/null || quit 2 "cannot copy $1"
  phone "$scan" >/dev/null
}

main() {
  since=$(phone date +%s) || quit 3 'no device'
  launcher=$(phone cmd package resolve-activity --brief "$package" | tail -n 1)
  case $launcher in */*) ;; *) quit 3 "$package is not installed" ;; esac
  earlier=$(crashes)
  trap 'phone "$undo rm -f $dump" >/dev/null' EXIT
  trap 'exit 130' HUP INT TERM
  rotation=$(phone settings get system user_rotation)
  case $rotation in [1-3]) ;; *) rotation=0 ;; esac
  put system user_rotation "$rotation"
  [ "${REENACT_CLEAR_DATA:-}" != 1 ] || phone pm clear "$package" >/dev/null || quit 3 'cannot clear the data'
  launch
  if ! set_up; then
    [ "${REENACT_CLEAR_DATA:-}" != 1 ] || quit 2 "The set-up stopped at $current"
    echo 'The app seems to have kept the effect of the set-up.'
    launch
  fi
  steps || { await_crash; quit 2 "Could not do $current"; }
  await_crash
  echo 'No crash.'
}
