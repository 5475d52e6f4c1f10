<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    package="org.example.ledger" android:versionName="1.0">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="27"/>
  <application android:label="Ledger" android:theme="@android:style/Theme.Material.Light">
    <activity android:name=".MainActivity" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN"/>
        <category android:name="android.intent.category.LAUNCHER"/>
      </intent-filter>
    </activity>
    <activity android:name=".SummaryActivity"/>
  </application>
</manifest>
