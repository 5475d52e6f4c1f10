package reenact.phone.shadows;

import android.content.SharedPreferences.OnSharedPreferenceChangeListener;
import java.util.Map;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.annotation.RealObject;
import org.robolectric.util.ReflectionHelpers;

/**
 * Android holds a listener weakly, so a closed page's is called until memory is next collected.
 * Here it stays until it is unregistered, and the same steps always have the same result.
 */
@Implements(className = "android.app.SharedPreferencesImpl", isInAndroidSdk = false)
public class PreferencesShadow {
  @RealObject private Object preferences;

  @Implementation
  protected void registerOnSharedPreferenceChangeListener(
      OnSharedPreferenceChangeListener listener) {
    Map<Object, Object> listeners = ReflectionHelpers.getField(preferences, "mListeners");
    // A weak map holds its values strongly.
    listeners.put(listener, listener);
  }
}
