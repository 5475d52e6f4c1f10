package reenact.phone.system;

import android.content.res.Configuration;
import android.graphics.Point;
import android.graphics.Rect;
import android.os.Build;
import android.view.Display.Mode;
import android.view.DisplayInfo;
import android.view.Surface;
import java.util.Locale;
import reenact.phone.process.Reflect;

/** The display, which has no system bars, and the configuration that goes with it. */
public final class Display {
  public static final int DENSITY = 420;
  public static final Locale LOCALE = Locale.forLanguageTag(System.getProperty("reenact.locale"));
  private static final int SHORT = 1080;
  private static final int LONG = 1920;
  private static final int FULLSCREEN = 1;

  private Configuration configuration;
  private boolean landscape;
  private boolean dark;

  Display() {
    configuration = describe(1);
  }

  /** Returns whether anything has changed. */
  boolean set(boolean landscape, boolean dark) {
    if (landscape == this.landscape && dark == this.dark) {
      return false;
    }
    this.landscape = landscape;
    this.dark = dark;
    configuration = describe(configuration.seq + 1);
    return true;
  }

  public Rect bounds() {
    return landscape ? new Rect(0, 0, LONG, SHORT) : new Rect(0, 0, SHORT, LONG);
  }

  public int rotation() {
    return landscape ? Surface.ROTATION_90 : Surface.ROTATION_0;
  }

  public Configuration getConfiguration() {
    return new Configuration(configuration);
  }

  private Configuration describe(int sequence) {
    Configuration it = new Configuration();
    it.setToDefaults();
    it.seq = sequence;
    it.setLocale(LOCALE);
    it.densityDpi = DENSITY;
    it.orientation =
        landscape ? Configuration.ORIENTATION_LANDSCAPE : Configuration.ORIENTATION_PORTRAIT;
    it.screenWidthDp = it.compatScreenWidthDp = dp(bounds().width());
    it.screenHeightDp = it.compatScreenHeightDp = dp(bounds().height());
    it.smallestScreenWidthDp = it.compatSmallestScreenWidthDp = dp(SHORT);
    it.screenLayout |=
        Configuration.SCREENLAYOUT_SIZE_NORMAL
            | Configuration.SCREENLAYOUT_LONG_YES
            | Configuration.SCREENLAYOUT_ROUND_NO;
    it.uiMode =
        Configuration.UI_MODE_TYPE_NORMAL
            | (dark ? Configuration.UI_MODE_NIGHT_YES : Configuration.UI_MODE_NIGHT_NO);
    it.touchscreen = Configuration.TOUCHSCREEN_FINGER;
    it.keyboard = Configuration.KEYBOARD_NOKEYS;
    it.keyboardHidden = Configuration.KEYBOARDHIDDEN_NO;
    it.hardKeyboardHidden = Configuration.HARDKEYBOARDHIDDEN_YES;
    it.navigation = Configuration.NAVIGATION_NONAV;
    it.navigationHidden = Configuration.NAVIGATIONHIDDEN_YES;
    Reflect.set(it, "appBounds", bounds());
    if (Build.VERSION.SDK_INT >= 28) {
      Object window = Reflect.get(it, "windowConfiguration");
      Reflect.set(window, "mBounds", bounds());
      Reflect.set(window, "mAppBounds", bounds());
      Reflect.set(window, "mMaxBounds", bounds());
      Reflect.set(window, "mRotation", rotation());
      Reflect.set(window, "mDisplayRotation", rotation());
      Reflect.set(window, "mWindowingMode", FULLSCREEN);
    }
    return it;
  }

  private static int dp(int pixels) {
    return pixels * 160 / DENSITY;
  }

  public DisplayInfo getDisplayInfo(int id) {
    if (id != 0) {
      return null;
    }
    DisplayInfo info = new DisplayInfo();
    info.name = "Built-in Screen";
    info.type = android.view.Display.TYPE_BUILT_IN;
    info.state = android.view.Display.STATE_ON;
    info.appWidth = info.logicalWidth = bounds().width();
    info.appHeight = info.logicalHeight = bounds().height();
    info.smallestNominalAppWidth = info.smallestNominalAppHeight = SHORT;
    info.largestNominalAppWidth = info.largestNominalAppHeight = LONG;
    info.rotation = rotation();
    info.logicalDensityDpi = DENSITY;
    info.physicalXDpi = info.physicalYDpi = DENSITY;
    info.supportedModes = new Mode[] {new Mode(0, SHORT, LONG, 60f)};
    Reflect.set(info, "appsSupportedModes", info.supportedModes);
    return info;
  }

  public int[] getDisplayIds() {
    return new int[] {0};
  }

  public Point getStableDisplaySize() {
    return new Point(SHORT, LONG);
  }
}
