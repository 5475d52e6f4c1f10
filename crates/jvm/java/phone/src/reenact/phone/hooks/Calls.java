package reenact.phone.hooks;

import java.util.Arrays;
import reenact.phone.trace.CallLog;

/**
 * What a traced method calls as it begins and ends, and the stack of such methods on one thread.
 *
 * <p>A call that the log does not want stays on this stack unwritten. It is written late if it
 * makes one that is wanted, so that each call in the log has its true callers.
 */
public final class Calls {
  private static final ThreadLocal<Calls> OWN = ThreadLocal.withInitial(Calls::new);

  /** Spares the busy thread the lookup. A race only causes one. */
  private static Calls latest = new Calls();

  private final Thread thread = Thread.currentThread();
  private int[] stack = new int[64];
  private int depth;

  /** The log in which the first {@link #written} calls of the stack are open. */
  private CallLog log;

  private int written;

  private Calls() {}

  public static void enter(int method) {
    own().push(method);
  }

  public static void exit(int method) {
    own().pop(method, CallLog.EXIT);
  }

  public static void unwind(int method) {
    own().pop(method, CallLog.UNWIND);
  }

  private static Calls own() {
    Calls calls = latest;
    if (calls.thread != Thread.currentThread()) {
      calls = OWN.get();
      latest = calls;
    }
    return calls;
  }

  private void push(int method) {
    if (depth == stack.length) {
      stack = Arrays.copyOf(stack, 2 * depth);
    }
    stack[depth++] = method;
    CallLog current = CallLog.current();
    if (!current.wants(method)) {
      return;
    }
    if (log != current) {
      log = current;
      written = 0;
    }
    for (; written < depth; written++) {
      log.add(stack[written], CallLog.ENTER);
    }
  }

  /** After a stack overflow, calls above this one may never have been taken off. */
  private void pop(int method, int action) {
    while (depth > 0) {
      int top = stack[--depth];
      if (written > depth) {
        written = depth;
        log.add(top, top == method ? action : CallLog.UNWIND);
      }
      if (top == method) {
        return;
      }
    }
  }
}
