package org.example.ledger;

import android.app.Activity;
import android.os.Bundle;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

/** A column of lines and buttons. */
public abstract class Page extends Activity {
  private LinearLayout column;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    setContentView(column);
  }

  TextView line(int id, String text) {
    TextView line = new TextView(this);
    line.setId(id);
    line.setText(text);
    column.addView(line);
    return line;
  }

  void button(String label, Runnable action) {
    Button button = new Button(this);
    button.setAllCaps(false);
    button.setText(label);
    button.setOnClickListener(view -> action.run());
    column.addView(button);
  }
}
