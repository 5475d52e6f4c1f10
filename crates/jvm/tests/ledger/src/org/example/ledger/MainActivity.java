package org.example.ledger;

import android.content.Intent;
import android.os.Bundle;
import android.widget.TextView;
import java.text.SimpleDateFormat;
import java.util.Date;
import java.util.Locale;
import java.util.UUID;

/** The first screen of an app for the experiments. It shows a date, an id and two sums. */
public class MainActivity extends Page {
  private TextView count;
  private TextView total;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    line(R.id.today, new SimpleDateFormat("EEEE, MMMM d, h:mm a", Locale.US).format(new Date()));
    line(R.id.reference, "Book " + UUID.randomUUID());
    count = line(R.id.count, "");
    total = line(R.id.total, "");
    button("Coffee", () -> add(3));
    button("Lunch", () -> add(12));
    button("Summary", () -> startActivity(new Intent(this, SummaryActivity.class)));
    update();
  }

  private void add(int amount) {
    Book.add(amount);
    update();
  }

  private void update() {
    count.setText("Entries: " + Book.count);
    total.setText("Total: " + Book.total);
  }
}
