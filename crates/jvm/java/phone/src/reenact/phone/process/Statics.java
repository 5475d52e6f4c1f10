package reenact.phone.process;

import android.os.Parcel;
import android.view.ViewRootImpl;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Resetter;
import reenact.phone.ShadowChoice;
import reenact.phone.system.Display;

/** Clears what one process leaves in the framework's classes, which the next one shares. */
public final class Statics {
  /** They hold threads, the main looper, a context, or the app's classes by name. */
  private static final List<String> PER_PROCESS =
      List.of(
          "android.animation.AnimationHandler",
          "android.app.ActivityThread",
          "android.app.ContextImpl",
          "android.app.Fragment",
          "android.app.LoadedApk",
          "android.app.QueuedWork",
          "android.app.ResourcesManager",
          "android.app.SharedPreferencesImpl",
          "android.app.servertransaction.ClientTransactionListenerController",
          "android.content.AsyncQueryHandler",
          "android.hardware.display.DisplayManagerGlobal",
          "android.os.AsyncTask",
          "android.os.Looper",
          "android.preference.GenericInflater",
          "android.preference.PreferenceInflater",
          "android.text.method.TextKeyListener",
          "android.transition.TransitionInflater",
          "android.transition.TransitionManager",
          "android.view.Choreographer",
          "android.view.LayoutInflater",
          "android.view.WindowManagerGlobal",
          "android.view.inputmethod.InputMethodManager",
          "android.graphics.drawable.DrawableInflater",
          "com.android.internal.os.BackgroundThread");

  /** The shadows of these hold resources and native objects, and nothing of the app's. */
  private static final Pattern KEPT =
      Pattern.compile(
          "(android\\.(content\\.res|graphics|database|text|view\\.[A-Z]"
              + "|os\\.(Build|Parcel|ServiceManager|SystemProperties))|com\\.|dalvik|libcore).*");

  private static final List<String> SHADOWS =
      new ShadowChoice()
          .getShadows().stream()
              .filter(entry -> !KEPT.matcher(entry.getKey()).matches())
              .map(Map.Entry::getValue)
              .filter(name -> name.startsWith("org.robolectric."))
              .toList();

  private Statics() {}

  static void resetProcess() {
    Reflect.set(RuntimeEnvironment.class, "application", null);
    Locale.setDefault(Display.LOCALE);
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    PER_PROCESS.stream().map(Statics::loaded).forEach(Statics::initialiseAgain);
    clear(Parcel.class, "mCreators");
    clear(Parcel.class, "sPairedCreators");
    clear(ViewRootImpl.class, "sConfigCallbacks");
    clear(ViewRootImpl.class, "sFirstDrawHandlers");
  }

  /** Forgets the settings, the clipboard, the notifications and the like. */
  public static void resetPhone() {
    for (String name : SHADOWS) {
      Class<?> shadow = loaded(name);
      for (Method method : shadow == null ? new Method[0] : shadow.getDeclaredMethods()) {
        if (method.isAnnotationPresent(Resetter.class)) {
          try {
            method.invoke(null);
          } catch (ReflectiveOperationException needsTestEnvironment) {
            Debug.print(needsTestEnvironment);
          }
        }
      }
    }
  }

  private static Class<?> loaded(String name) {
    return (Class<?>) Reflect.call(Statics.class.getClassLoader(), "findLoadedClass", name);
  }

  /** Robolectric has made each static initialiser a method, and no field is final. */
  private static void initialiseAgain(Class<?> type) {
    if (type == null) {
      return;
    }
    try {
      for (Field field : type.getDeclaredFields()) {
        Class<?> kind = field.getType();
        if (Modifier.isStatic(field.getModifiers())
            && !kind.isPrimitive()
            && kind != String.class) {
          field.setAccessible(true);
          field.set(null, null);
        }
      }
      Method initialiser = type.getDeclaredMethod("__staticInitializer__");
      initialiser.setAccessible(true);
      initialiser.invoke(null);
    } catch (NoSuchMethodException nothingToInitialise) {
      return;
    } catch (ReflectiveOperationException failure) {
      throw Reflect.unwrap(failure);
    }
  }

  private static void clear(Class<?> type, String name) {
    Object held = Reflect.get(type, name);
    if (held instanceof Map<?, ?> map) {
      map.clear();
    } else if (held instanceof Collection<?> collection) {
      collection.clear();
    }
  }
}
