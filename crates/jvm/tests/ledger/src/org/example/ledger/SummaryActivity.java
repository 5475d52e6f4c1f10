package org.example.ledger;

import android.os.Bundle;
import android.widget.TextView;

/** Works out the average when asked. */
public class SummaryActivity extends Page {
  private TextView average;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    line(R.id.total, "Total: " + Book.total);
    average = line(R.id.average, "Not worked out");
    button("Work it out", this::showAverage);
  }

  private void showAverage() {
    average.setText("Average: " + Book.average());
  }
}
