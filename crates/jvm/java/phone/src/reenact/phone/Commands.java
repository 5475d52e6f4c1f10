package reenact.phone;

import android.graphics.Point;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import reenact.phone.system.SystemServer;
import reenact.phone.trace.CallLog;
import reenact.phone.ui.Fingers;
import reenact.phone.ui.Keyboard;
import reenact.phone.ui.Painter;

/**
 * Carries out one request. How inputs are made of these, and how long they take, is Rust's part.
 */
final class Commands {
  private static final Set<String> AFTER_A_CRASH = Set.of("observe", "reset", "take_calls");

  private final Phone phone;

  Commands(Phone phone) {
    this.phone = phone;
  }

  /** Does each command of the list, and returns what the last one answers. */
  JSONObject run(JSONArray commands) throws JSONException, IOException {
    JSONObject answer = null;
    for (int index = 0; index < commands.length(); index++) {
      JSONObject command = commands.getJSONObject(index);
      String name = command.getString("do");
      // After a crash, the rest of an input must not start the app again.
      if (phone.incidents().hasLog() && !AFTER_A_CRASH.contains(name)) {
        continue;
      }
      answer = run(name, command);
      if (answer.has("refused")) {
        break;
      }
    }
    return answer;
  }

  private JSONObject run(String name, JSONObject it) throws JSONException, IOException {
    SystemServer system = phone.system();
    JSONObject answer = new JSONObject();
    switch (name) {
      case "observe" -> answer = Observer.observe(phone);
      case "screenshot" ->
          answer.put("png", Base64.getEncoder().encodeToString(Painter.screenshot(phone)));
      case "reset" -> reset(it);
      case "take_calls" -> answer.put("calls", CallLog.take().toJson(phone.code().probes()));
      case "run" -> phone.run(it.getLong("millis"));
      case "stroke" ->
          Fingers.stroke(phone, points(it, "from"), points(it, "to"), it.getLong("millis"));
      case "key" -> Keyboard.press(phone, it.getInt("code"));
      case "type" -> Keyboard.type(phone, it.getString("text"));
      case "clear_focus" -> Keyboard.clearFocus(phone);
      case "open" ->
          answer.putOpt("refused", system.open() ? null : "the app has no launcher activity");
      case "open_link" ->
          answer.putOpt(
              "refused",
              system.openLink(it.getString("url")) ? null : "the app does not open this link");
      case "home" -> system.goHome();
      case "end_process" -> phone.endProcess(it.getBoolean("with_task"));
      case "clear_data" -> system.clearData();
      case "revoke_permissions" -> system.revokePermissions();
      case "landscape" -> system.setTurned(it.getBoolean("on"));
      case "dark" -> system.setDark(it.getBoolean("on"));
      case "offline" -> system.setOffline(it.getBoolean("on"));
      case "keep_activities" -> system.setKeepsActivities(it.getBoolean("on"));
      case "put_file" ->
          system
              .storage()
              .put(it.getString("path"), Base64.getDecoder().decode(it.getString("content")));
      default -> throw new JSONException("no command is called " + name);
    }
    return answer;
  }

  private void reset(JSONObject command) throws JSONException, IOException {
    phone.reset(command.getLong("time"), command.getLong("seed"));
    Set<String> traced = new HashSet<>();
    JSONArray packages = command.getJSONArray("traced");
    for (int index = 0; index < packages.length(); index++) {
      traced.add(packages.getString(index));
    }
    Map<String, byte[]> replaced = new HashMap<>();
    JSONObject classes = command.getJSONObject("replaced");
    for (String name : classes.keySet()) {
      replaced.put(name, Base64.getDecoder().decode(classes.getString(name)));
    }
    phone.code().set(traced, replaced);
  }

  private static List<Point> points(JSONObject command, String name) throws JSONException {
    JSONArray pairs = command.getJSONArray(name);
    List<Point> points = new ArrayList<>();
    for (int index = 0; index < pairs.length(); index++) {
      points.add(
          new Point(pairs.getJSONArray(index).getInt(0), pairs.getJSONArray(index).getInt(1)));
    }
    return points;
  }
}
