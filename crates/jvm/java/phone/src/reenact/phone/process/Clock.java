package reenact.phone.process;

import android.os.SystemClock;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.CountDownLatch;
import org.robolectric.shadows.ShadowPausedSystemClock;
import reenact.phone.system.Binders;

/**
 * The phone's time, which moves only while the app has nothing to do.
 *
 * <p>Robolectric has one clock for the date and for the time since boot.
 */
public final class Clock {
  /** An action that the driver runs at its time. It must not block. */
  public record Alarm(long time, long order, Runnable action) {
    public void cancel() {
      synchronized (ALARMS) {
        ALARMS.remove(this);
      }
    }
  }

  private static final PriorityQueue<Alarm> ALARMS =
      new PriorityQueue<>(Comparator.comparingLong(Alarm::time).thenComparingLong(Alarm::order));
  private static long alarmsSet;
  private static volatile long now;

  private Clock() {}

  public static long now() {
    return now;
  }

  public static void reset(long start) {
    synchronized (ALARMS) {
      ALARMS.clear();
    }
    ShadowPausedSystemClock.reset();
    set(start);
  }

  public static Alarm after(long millis, Runnable action) {
    synchronized (ALARMS) {
      Alarm alarm = new Alarm(now + Math.min(millis, Long.MAX_VALUE / 2), alarmsSet++, action);
      ALARMS.add(alarm);
      return alarm;
    }
  }

  public static void sleep(long millis) throws InterruptedException {
    AppProcess.checkAlive();
    CountDownLatch woken = new CountDownLatch(1);
    Alarm alarm = after(Math.max(millis, 1), woken::countDown);
    try {
      woken.await();
    } finally {
      alarm.cancel();
      AppProcess.checkAlive();
    }
  }

  /** Moves to the first alarm up to {@code limit} and runs it. With none, moves to the limit. */
  public static boolean advance(long limit) {
    Alarm alarm;
    synchronized (ALARMS) {
      alarm = ALARMS.isEmpty() || ALARMS.peek().time() > limit ? null : ALARMS.poll();
    }
    set(Math.max(now, alarm == null ? limit : alarm.time()));
    if (alarm != null) {
      synchronized (Binders.LOCK) {
        alarm.action().run();
      }
    }
    return alarm != null;
  }

  private static void set(long time) {
    SystemClock.setCurrentTimeMillis(time);
    now = time;
  }
}
