package reenact.phone;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.robolectric.Shadows;
import org.robolectric.internal.ShadowProvider;

/**
 * Robolectric's shadows for native code and hardware, and ours.
 *
 * <p>The shadows that replace Android's own Java with a recorder for tests are left out. They hide
 * true crashes and cause false ones.
 */
public final class ShadowChoice implements ShadowProvider {
  private static final Set<String> REAL_PACKAGES =
      Set.of(
          "android.animation",
          "android.app",
          "android.app.job",
          "android.content",
          "android.preference",
          "android.text.method",
          "android.widget",
          "com.android.internal.app",
          "com.android.internal.policy");

  /** Exceptions to the packages above: these stand for a service or for native code. */
  private static final Set<String> SHADOWED =
      Set.of(
          "android.animation.PropertyValuesHolder",
          "android.app.AppOpsManager",
          "android.app.DownloadManager",
          "android.app.KeyguardManager",
          "android.app.LocaleManager",
          "android.app.NotificationManager",
          "android.app.StatusBarManager",
          "android.app.UiModeManager",
          "android.app.WallpaperManager",
          "android.content.ClipboardManager",
          "android.content.RestrictionsManager",
          "android.widget.VideoView");

  private static final Set<String> REAL_CLASSES =
      Set.of(
          "android.content.pm.ResolveInfo",
          "android.content.res.Resources",
          "android.database.CursorWrapper",
          "android.database.sqlite.SQLiteOpenHelper",
          "android.hardware.display.DisplayManager",
          "android.hardware.display.DisplayManagerGlobal",
          "android.os.AsyncTask",
          "android.os.CountDownTimer",
          "android.os.Looper",
          "android.os.Message",
          "android.os.Messenger",
          "android.os.RemoteCallbackList",
          "android.os.ResultReceiver",
          "android.text.TextUtils",
          "android.view.Choreographer",
          "android.view.ContextThemeWrapper",
          "android.view.Display",
          "android.view.DisplayEventReceiver",
          "android.view.GestureDetector",
          "android.view.ScaleGestureDetector",
          "android.view.TouchDelegate",
          "android.view.View",
          "android.view.ViewConfiguration",
          "android.view.ViewGroup",
          "android.view.ViewRootImpl",
          "android.view.Window",
          "android.view.WindowManagerGlobal",
          "android.view.WindowManagerImpl",
          "android.view.accessibility.AccessibilityNodeInfo",
          "android.view.accessibility.AccessibilityRecord");

  private static final Map<String, String> OURS =
      Map.ofEntries(
          Map.entry("android.accounts.AccountManager", "AccountsShadow"),
          Map.entry("android.app.LoadedApk", "LoadedApkShadow"),
          Map.entry("android.media.MediaPlayer", "MediaPlayerShadow"),
          Map.entry("android.net.ConnectivityManager", "ConnectivityShadow"),
          Map.entry("android.os.Environment", "EnvironmentShadow"),
          Map.entry("android.os.Environment.UserEnvironment", "UserEnvironmentShadow"),
          Map.entry("android.os.MessageQueue", "MessageQueueShadow"),
          Map.entry("android.os.ServiceManager", "ServiceManagerShadow"),
          Map.entry("android.app.SharedPreferencesImpl", "PreferencesShadow"),
          Map.entry("android.os.StatFs", "StatFsShadow"),
          Map.entry("android.os.SystemClock", "SystemClockShadow"),
          Map.entry("android.util.Log", "LogShadow"),
          Map.entry("android.view.DisplayEventReceiver.VsyncEventData", "VsyncShadow"));

  private final ShadowProvider all = new Shadows();

  private static boolean keepsShadow(String name) {
    String outer = name.replaceFirst("(\\.[A-Z]\\w*).*", "$1");
    boolean real =
        REAL_CLASSES.contains(outer)
            || REAL_PACKAGES.contains(outer.substring(0, outer.lastIndexOf('.')));
    return !OURS.containsKey(outer) && (!real || SHADOWED.contains(outer));
  }

  @Override
  public Collection<Map.Entry<String, String>> getShadows() {
    List<Map.Entry<String, String>> chosen = new ArrayList<>(all.getShadows());
    chosen.removeIf(entry -> !keepsShadow(entry.getKey()));
    OURS.forEach((real, ours) -> chosen.add(Map.entry(real, "reenact.phone.shadows." + ours)));
    return chosen;
  }

  @Override
  public Map<String, String> getShadowPickerMap() {
    Map<String, String> chosen = new HashMap<>(all.getShadowPickerMap());
    chosen.keySet().removeIf(name -> !keepsShadow(name));
    return chosen;
  }

  @Override
  public String[] getProvidedPackageNames() {
    return all.getProvidedPackageNames();
  }

  @Override
  public void reset() {}
}
