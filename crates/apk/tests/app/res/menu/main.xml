<menu xmlns:android="http://schemas.android.com/apk/res/android">
  <item android:id="@+id/places" android:title="@string/places" android:showAsAction="always" />
  <item android:id="@+id/settings" android:title="Settings" />
  <item android:id="@+id/tools" android:title="Tools">
    <menu>
      <item android:id="@+id/compass" android:title="Compass" />
    </menu>
  </item>
</menu>
