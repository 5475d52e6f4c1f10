<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    package="org.example.atlas" android:versionCode="1" android:versionName="1.0">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="27" />
  <application android:label="Atlas">
    <activity android:name=".MainActivity">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".EditActivity" />
    <activity android:name=".PlacesActivity" />
    <activity android:name=".SettingsActivity" />
    <activity android:name=".TourActivity" />
    <activity android:name=".ComposeActivity" />
    <service android:name=".SyncService" />
  </application>
</manifest>
