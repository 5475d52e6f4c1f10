<PreferenceScreen xmlns:android="http://schemas.android.com/apk/res/android">
  <CheckBoxPreference android:key="metric" android:title="Metric units" />
  <EditTextPreference android:key="radius" android:title="Radius" />
  <PreferenceScreen android:key="advanced" android:title="Advanced">
    <Preference android:key="reset" android:title="Reset all" />
  </PreferenceScreen>
</PreferenceScreen>
