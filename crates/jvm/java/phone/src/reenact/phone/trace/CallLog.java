package reenact.phone.trace;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import reenact.phone.process.AppProcess;

/** The calls of all of the app's threads since they were last taken. */
public final class CallLog {
  public static final int ENTER = 0;
  public static final int EXIT = 1;
  public static final int UNWIND = 2;

  /** More calls of one method are a loop, and say nothing new. */
  private static final int MAX_CALLS_OF_ONE = 1000;

  private static final int MAX_RECORDS = 1_000_000;
  private static final int MAX_THREADS = 60_000;
  private static final int FIELDS = 3;

  private static volatile CallLog current = new CallLog();

  private final long began = System.nanoTime();
  private final Map<Thread, Integer> threadNumbers = new IdentityHashMap<>();
  private final JSONArray threads = new JSONArray();

  /** Threads may lose each other's counts, which only lets a few more calls in. */
  private short[] counts = new short[0];

  /** For each record: the thread, the method with the action in its low bits, and microseconds. */
  private int[] records = new int[FIELDS * 1024];

  private int length;
  private boolean isFull;

  private CallLog() {}

  public static CallLog current() {
    return current;
  }

  /** Ends this log, and begins an empty one. */
  public static CallLog take() {
    CallLog taken = current;
    current = new CallLog();
    return taken;
  }

  /** Counts a call, and says whether it is to be added. */
  public boolean wants(int method) {
    short[] seen = counts;
    if (method >= seen.length) {
      seen = Arrays.copyOf(seen, 2 * method + 1);
      counts = seen;
    }
    if (seen[method] >= MAX_CALLS_OF_ONE) {
      return false;
    }
    seen[method]++;
    return true;
  }

  public synchronized void add(int method, int action) {
    AppProcess process = AppProcess.current();
    // What a thread does while it is being stopped would not have run on a phone.
    if (current != this || process != null && !process.isAlive()) {
      return;
    }
    isFull |= length == FIELDS * MAX_RECORDS || threads.length() == MAX_THREADS;
    if (isFull) {
      return;
    }
    if (length == records.length) {
      records = Arrays.copyOf(records, 2 * length);
    }
    int thread = threadNumbers.computeIfAbsent(Thread.currentThread(), this::declare);
    int micros = (int) ((System.nanoTime() - began) / 1000);
    records[length++] = thread;
    records[length++] = method << 2 | action;
    records[length++] = micros;
  }

  private int declare(Thread thread) {
    return threads.put(thread.getName()).length();
  }

  /** The records name methods by their place in {@code methods}, and threads from 1. */
  public synchronized JSONObject toJson(Probes probes) throws JSONException {
    JSONArray methods = new JSONArray();
    int[] numbers = new int[probes.count()];
    ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * length);
    for (int at = 0; at < length; at += FIELDS) {
      int method = records[at + 1] >> 2;
      if (numbers[method] == 0) {
        numbers[method] = methods.put(new JSONArray(probes.names(method))).length();
      }
      int word = (numbers[method] - 1) << 2 | records[at + 1] & 3;
      bytes.putInt(records[at]).putInt(word).putInt(records[at + 2]);
    }
    return new JSONObject()
        .put("threads", threads)
        .put("methods", methods)
        .put("records", Base64.getEncoder().encodeToString(bytes.array()))
        .put("full", isFull);
  }
}
