package org.example.atlas;

import android.app.Activity;
import android.view.Menu;
import android.view.MenuItem;

abstract class BaseActivity extends Activity {
  private static final int HELP = 7;

  @Override
  public boolean onCreateOptionsMenu(Menu menu) {
    menu.add(0, HELP, 0, "Help");
    return true;
  }

  @Override
  public boolean onOptionsItemSelected(MenuItem item) {
    if (item.getItemId() == HELP) {
      Faults.raise("item of a base class");
    }
    return super.onOptionsItemSelected(item);
  }
}
