package org.example.ledger;

/** The entries so far. Its average has a planted crash, when there are none. */
final class Book {
  static int count;
  static int total;

  private Book() {}

  static void add(int amount) {
    count = count + 1;
    total = total + amount;
  }

  static int average() {
    return total / count;
  }
}
