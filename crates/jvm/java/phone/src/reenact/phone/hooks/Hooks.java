package reenact.phone.hooks;

import android.os.Process;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import reenact.phone.process.AppProcess;
import reenact.phone.process.Clock;

/** What the converted app calls in place of the JDK's methods of the same names. */
public final class Hooks {
  private static final Random CHANCE = new Random();

  /** A thread that reads the clock this often at one instant is waiting for it to move. */
  private static final int SPIN = 20_000;

  private static final int SPIN_SLEEP = 20;
  private static long lastRead;
  private static int reads;

  private Hooks() {}

  /** Makes the app's random numbers the same after every clean start with this seed. */
  public static void reset(long seed) {
    CHANCE.setSeed(seed);
  }

  public static void checkAlive() {
    AppProcess.checkAlive();
  }

  public static long currentTimeMillis() {
    reads = lastRead == Clock.now() ? reads + 1 : 0;
    lastRead = Clock.now();
    if (reads > SPIN) {
      android.os.SystemClock.sleep(SPIN_SLEEP);
    }
    return Clock.now();
  }

  public static long uptimeMillis() {
    return currentTimeMillis();
  }

  public static long elapsedRealtime() {
    return currentTimeMillis();
  }

  public static Calendar setToNow(Calendar calendar) {
    calendar.setTimeInMillis(Clock.now());
    return calendar;
  }

  public static java.time.Clock clock() {
    return java.time.Clock.fixed(Instant.ofEpochMilli(Clock.now()), ZoneId.systemDefault());
  }

  public static void sleep(long millis) throws InterruptedException {
    if (millis < 0) {
      throw new IllegalArgumentException("millis < 0: " + millis);
    }
    Clock.sleep(millis);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    sleep(millis);
  }

  public static void sleep(TimeUnit unit, long time) throws InterruptedException {
    Clock.sleep(unit.toMillis(time));
  }

  public static void wait(Object monitor) throws InterruptedException {
    wait(monitor, 0);
  }

  public static void wait(Object monitor, long millis, int nanos) throws InterruptedException {
    wait(monitor, nanos > 0 ? millis + 1 : millis);
  }

  public static void wait(Object monitor, long millis) throws InterruptedException {
    AppProcess process = AppProcess.current();
    Runnable wake =
        () -> {
          synchronized (monitor) {
            monitor.notifyAll();
          }
        };
    // On a thread of its own, as the app may be holding the monitor.
    var alarm = millis > 0 ? Clock.after(millis, () -> new Thread(process, wake).start()) : null;
    try {
      monitor.wait(Math.min(millis, 0));
    } finally {
      if (alarm != null) {
        alarm.cancel();
      }
      checkAlive();
    }
  }

  public static ScheduledExecutorService newScheduledThreadPool(int size) {
    return new ClockExecutor(size);
  }

  public static ScheduledExecutorService newScheduledThreadPool(int size, ThreadFactory threads) {
    return new ClockExecutor(size, threads);
  }

  public static ScheduledExecutorService newSingleThreadScheduledExecutor() {
    return newSingleThreadScheduledExecutor(Executors.defaultThreadFactory());
  }

  public static ScheduledExecutorService newSingleThreadScheduledExecutor(ThreadFactory threads) {
    return Executors.unconfigurableScheduledExecutorService(new ClockExecutor(1, threads));
  }

  public static long seed() {
    return CHANCE.nextLong();
  }

  public static double random() {
    return CHANCE.nextDouble();
  }

  public static UUID randomUUID() {
    long version = seed() & ~0xf000L | 0x4000L;
    return new UUID(version, seed() >>> 2 | Long.MIN_VALUE);
  }

  public static void shuffle(List<?> list) {
    Collections.shuffle(list, CHANCE);
  }

  public static void shuffle(List<?> list, Random random) {
    Collections.shuffle(list, random);
  }

  public static void exit(int status) {
    AppProcess.current().end();
    checkAlive();
  }

  public static void exit(Runtime runtime, int status) {
    exit(status);
  }

  public static void halt(Runtime runtime, int status) {
    exit(status);
  }

  public static void killProcess(int pid) {
    if (pid == Process.myPid()) {
      exit(0);
    }
  }

  /** The app goes on until it calls a native method. */
  public static void loadLibrary(String name) {
    AppProcess.current().incidents().fault("the native library " + name + " was not loaded");
  }

  public static void loadLibrary(Runtime runtime, String name) {
    loadLibrary(name);
  }

  public static void load(String path) {
    loadLibrary(path);
  }
}
