<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Line" android:orientation="vertical">
  <EditText style="@style/Line" android:id="@+id/name" android:hint="Name" />
  <EditText style="@style/Line" android:id="@+id/height" android:hint="Height" />
  <Button style="@style/Line" android:id="@+id/save" android:text="@string/save" />
  <Button style="@style/Line" android:id="@+id/check" android:text="Check" />
</LinearLayout>
