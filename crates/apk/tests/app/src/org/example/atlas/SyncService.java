package org.example.atlas;

import android.app.IntentService;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.content.SharedPreferences;
import android.preference.PreferenceManager;

public class SyncService extends IntentService {
  private static final String DONE = "org.example.atlas.DONE";

  public SyncService() {
    super("sync");
  }

  @Override
  protected void onHandleIntent(Intent intent) {
    SharedPreferences settings = PreferenceManager.getDefaultSharedPreferences(this);
    if (settings.getBoolean("metric", false)) {
      Faults.raise("service behind a setting");
    }
    sendBroadcast(new Intent(DONE));
  }

  public static class Listener extends BroadcastReceiver {
    @Override
    public void onReceive(Context context, Intent intent) {
      if (DONE.equals(intent.getAction())) {
        Faults.raise("broadcast");
      }
    }
  }
}
