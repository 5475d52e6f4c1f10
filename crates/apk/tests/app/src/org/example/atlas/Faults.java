package org.example.atlas;

/** Each call of {@link #raise} is a planted crash, which the tests find by its name. */
final class Faults {
  static volatile boolean armed = true;

  private Faults() {}

  static void raise(String name) {
    if (armed) {
      throw new IllegalStateException(name);
    }
  }
}
