package org.example.faulty;

import android.content.Intent;
import android.os.Bundle;

/** The first screen of an app that was written for the tests, with planted crashes. */
public class MainActivity extends Page {
  private static int starts;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    int stored = getPreferences(MODE_PRIVATE).getInt("starts", 0) + 1;
    getPreferences(MODE_PRIVATE).edit().putInt("starts", stored).apply();
    say("start " + ++starts + " of this process, " + stored + " of this data");
    link("Turn", Lifecycles.TurnActivity.class);
    link("System", SystemActivity.class);
    link("Theme", Lifecycles.ThemeActivity.class);
    link("Return", Lifecycles.ReturnActivity.class);
    link("Session", Lifecycles.SessionActivity.class);
    link("Farewell", Lifecycles.FarewellActivity.class);
    link("Hazards", HazardsActivity.class);
    field("Name");
    button("Price", () -> say("costs " + Double.parseDouble(String.format("%.1f", 1.5))));
  }

  private void link(String label, Class<?> page) {
    button(
        label,
        () -> {
          Lifecycles.user = "someone";
          startActivity(new Intent(this, page));
        });
  }
}
