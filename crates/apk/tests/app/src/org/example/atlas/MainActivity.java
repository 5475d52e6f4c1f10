package org.example.atlas;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.Intent;
import android.os.Bundle;
import android.view.Menu;
import android.view.MenuItem;
import android.view.View;

public class MainActivity extends Activity implements View.OnClickListener {
  private static final int EDIT = 3;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    setContentView(R.layout.main);
    findViewById(R.id.north).setOnClickListener(this);
    findViewById(R.id.south).setOnClickListener(this);
    findViewById(R.id.add)
        .setOnClickListener(
            new View.OnClickListener() {
              @Override
              public void onClick(View view) {
                startActivityForResult(new Intent(MainActivity.this, EditActivity.class), EDIT);
              }
            });
    findViewById(R.id.add)
        .setOnLongClickListener(
            view -> {
              Faults.raise("long press");
              return true;
            });
    on(R.id.sync, view -> startService(new Intent(this, SyncService.class)));
    on(R.id.export, view -> askForFormat());
    on(R.id.tour, view -> startActivity(new Intent(this, TourActivity.class)));
    on(R.id.modern, view -> startActivity(new Intent(this, ComposeActivity.class)));
  }

  private void on(int id, View.OnClickListener listener) {
    findViewById(id).setOnClickListener(listener);
  }

  @Override
  public void onClick(View view) {
    switch (view.getId()) {
      case R.id.north:
        Faults.raise("first branch");
        break;
      case R.id.south:
        setTitle("South");
        Faults.raise("second branch");
        break;
      default:
        break;
    }
  }

  public void showAbout(View view) {
    Faults.raise("named in a layout");
  }

  private void askForFormat() {
    new AlertDialog.Builder(this)
        .setItems(
            R.array.formats,
            (dialog, which) -> {
              if (which == 1) {
                Faults.raise("choice of a dialog");
              }
            })
        .setNegativeButton(
            android.R.string.cancel,
            (dialog, which) -> {
              Faults.raise("button of a dialog");
            })
        .show();
  }

  @Override
  public boolean onCreateOptionsMenu(Menu menu) {
    getMenuInflater().inflate(R.menu.main, menu);
    return true;
  }

  @Override
  public boolean onOptionsItemSelected(MenuItem item) {
    int id = item.getItemId();
    if (id == R.id.places) {
      startActivity(new Intent(this, PlacesActivity.class));
    } else if (id == R.id.settings) {
      startActivity(new Intent(this, SettingsActivity.class));
    } else if (id == R.id.compass) {
      Faults.raise("item of a submenu");
    }
    return true;
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    if (request == EDIT && result == RESULT_OK) {
      Faults.raise("result");
    }
  }
}
