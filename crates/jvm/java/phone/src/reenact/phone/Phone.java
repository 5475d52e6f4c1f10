package reenact.phone;

import android.content.pm.PackageParser;
import android.view.Choreographer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.robolectric.shadows.ShadowProcess;
import reenact.phone.hooks.Hooks;
import reenact.phone.process.AppCode;
import reenact.phone.process.AppLoader;
import reenact.phone.process.AppProcess;
import reenact.phone.process.Clock;
import reenact.phone.process.Idleness;
import reenact.phone.process.Incidents;
import reenact.phone.process.Statics;
import reenact.phone.system.SystemServer;
import reenact.phone.trace.CallLog;
import reenact.phone.ui.Painter;

/** Runs the app and the system in turns, and moves the clock when neither has work. */
public final class Phone {
  private static final int APP_UID = 10100;

  /** How long Android lets the main thread block. */
  private static final long ANR = 5000;

  /** Activities that start each other without end are left at this many steps. */
  private static final int MAX_STEPS = 200;

  private static final int MAX_LEFT_THREADS = 50;
  private static final long MAX_CODE_BYTES = 500 << 20;
  private static final long MAX_LIVE_BYTES = 350 << 20;

  private static final long FRAME = 16;
  private static final long SLOW_FRAME = 125;

  private final Setup setup;
  private final PackageParser.Package app;
  private final AppLoader.Sources sources;
  private final Incidents incidents;
  private final Idleness idleness = new Idleness();
  private final List<AppProcess> ended = new ArrayList<>();
  private SystemServer system;

  Phone(Setup setup, PackageParser.Package app) throws IOException {
    this.setup = setup;
    this.app = app;
    sources = AppLoader.Sources.open(setup.classes(), setup.framework(), setup.apk());
    incidents = new Incidents(app.packageName);
  }

  /** Leaves the phone as new, with the app installed and the clock at this time. */
  void reset(long time, long seed) throws IOException {
    if (system != null) {
      endProcess(true);
    }
    Statics.resetPhone();
    Clock.reset(time);
    Hooks.reset(seed);
    CallLog.take();
    ShadowProcess.setUid(APP_UID);
    ShadowProcess.setPid(Incidents.APP_PID);
    incidents.takeLog();
    system = new SystemServer(setup, app, sources, incidents);
  }

  void endProcess(boolean withTask) {
    AppProcess process = system.process();
    if (process != null) {
      process.stopAll();
      ended.add(process);
    }
    system.processDied(withTask);
  }

  /** Whether ended processes have left so much behind that a new JVM is due. */
  boolean isWorn() {
    ended.removeIf(process -> process.activeCount() == 0);
    int threads = ended.stream().mapToInt(AppProcess::activeCount).sum();
    return threads > MAX_LEFT_THREADS
        || ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > MAX_CODE_BYTES
        || ManagementFactory.getMemoryPoolMXBeans().stream()
            .map(MemoryPoolMXBean::getCollectionUsage)
            .anyMatch(
                afterCollection ->
                    afterCollection != null && afterCollection.getUsed() > MAX_LIVE_BYTES);
  }

  /** Lets this much time pass, and more while the main thread is blocked or activities change. */
  public void run(long millis) {
    long start = Clock.now();
    long end = start + millis;
    long painted = -1;
    for (int steps = 0; ; ) {
      boolean isIdle = awaitIdle();
      if (isIdle && steps < MAX_STEPS && system.step()) {
        steps++;
        start = Clock.now();
        end = Math.max(end, start + Math.min(millis, 500));
      } else if (isIdle && painted != Clock.now() && Painter.paintChanges(system)) {
        painted = Clock.now();
      } else if (!isIdle && system.process().blockedFor() >= ANR) {
        declareAnrUnlessItWakes();
      } else {
        // Few animations last long, and one that never ends would cost a draw for each frame.
        Choreographer.setFrameDelay(Math.min(FRAME + (Clock.now() - start) / 3, SLOW_FRAME));
        long limit = isIdle ? end : Clock.now() + ANR - system.process().blockedFor();
        if (!Clock.advance(limit) && isIdle || incidents.hasLog()) {
          return;
        }
      }
    }
  }

  /** Waits until the app can do nothing more. Returns false if its main thread is blocked. */
  private boolean awaitIdle() {
    AppProcess process = system.process();
    if (process != null && !idleness.await(process)) {
      declareAnr();
    } else if (process != null && !process.isAlive()) {
      endProcess(process.hasCrashed());
    }
    return system.process() == null || process.waitsForMessage();
  }

  /** The main thread may wait in real time, or for work that is slower here than on a phone. */
  private void declareAnrUnlessItWakes() {
    AppProcess process = system.process();
    long turns = process.turns();
    long start = System.nanoTime();
    while (idleness.await(process) && process.isAlive() && process.turns() == turns) {
      boolean works =
          process.threads().stream().anyMatch(it -> it.getState() == Thread.State.RUNNABLE);
      boolean timed = process.main().getState() == Thread.State.TIMED_WAITING;
      // On a loaded computer, a thread that was given its lock may be slow to wake.
      long patience = works ? 4 * ANR : timed ? ANR : ANR / 5;
      if (Duration.ofNanos(System.nanoTime() - start).toMillis() >= patience) {
        declareAnr();
        return;
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  private void declareAnr() {
    incidents.notResponding(system.activity(), system.process().main());
    endProcess(true);
  }

  /** Gets a value on the app's main thread. It is empty if the app ends first. */
  public <T> Optional<T> onMain(Supplier<T> work) {
    AtomicReference<T> value = new AtomicReference<>();
    if (system.process() != null) {
      system.process().post(() -> value.set(work.get()));
      run(0);
    }
    return Optional.ofNullable(value.get());
  }

  AppCode code() {
    return sources.code();
  }

  String appName() {
    return app.packageName;
  }

  public SystemServer system() {
    return system;
  }

  public Incidents incidents() {
    return incidents;
  }
}
