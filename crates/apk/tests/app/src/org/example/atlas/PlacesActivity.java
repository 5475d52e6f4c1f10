package org.example.atlas;

import android.app.Dialog;
import android.app.DialogFragment;
import android.app.ListActivity;
import android.os.AsyncTask;
import android.os.Bundle;
import android.view.ContextMenu;
import android.view.MenuItem;
import android.view.View;
import android.widget.ArrayAdapter;
import android.widget.ListView;

public class PlacesActivity extends ListActivity {
  private static final int FORGET = 1;
  private static final int DETAILS = 2;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    String[] places = {"Harbour", "Hill"};
    setListAdapter(new ArrayAdapter<>(this, android.R.layout.simple_list_item_1, places));
    registerForContextMenu(getListView());
  }

  @Override
  protected void onListItemClick(ListView list, View row, int position, long id) {
    Faults.raise("row");
  }

  @Override
  public void onCreateContextMenu(ContextMenu menu, View view, ContextMenu.ContextMenuInfo info) {
    menu.add(0, FORGET, 0, R.string.forget);
    menu.add(0, DETAILS, 0, "Details");
  }

  @Override
  public boolean onContextItemSelected(MenuItem item) {
    switch (item.getItemId()) {
      case FORGET:
        new Forgetting().execute();
        return true;
      case DETAILS:
        Details.create().show(getFragmentManager(), "details");
        return true;
      default:
        return false;
    }
  }

  private static class Forgetting extends AsyncTask<Void, Void, Void> {
    @Override
    protected Void doInBackground(Void... nothing) {
      Faults.raise("task");
      return null;
    }
  }

  public static class Details extends DialogFragment {
    static Details create() {
      return new Details();
    }

    @Override
    public Dialog onCreateDialog(Bundle saved) {
      Faults.raise("opening a fragment");
      return new Dialog(getActivity());
    }
  }
}
