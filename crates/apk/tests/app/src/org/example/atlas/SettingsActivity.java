package org.example.atlas;

import android.app.Activity;
import android.content.SharedPreferences;
import android.os.Bundle;
import android.preference.PreferenceFragment;

public class SettingsActivity extends Activity {
  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    getFragmentManager().beginTransaction().replace(android.R.id.content, new Rows()).commit();
  }

  public static class Rows extends PreferenceFragment
      implements SharedPreferences.OnSharedPreferenceChangeListener {
    @Override
    public void onCreate(Bundle saved) {
      super.onCreate(saved);
      addPreferencesFromResource(R.xml.settings);
      getPreferenceManager().getSharedPreferences().registerOnSharedPreferenceChangeListener(this);
      findPreference("reset")
          .setOnPreferenceClickListener(
              row -> {
                Faults.raise("nested preference");
                return true;
              });
    }

    @Override
    public void onSharedPreferenceChanged(SharedPreferences preferences, String key) {
      switch (key) {
        case "radius":
          getActivity().setTitle("Radius");
          break;
        case "metric":
          Faults.raise("changed preference");
          break;
        default:
          break;
      }
    }
  }
}
