<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Line" android:orientation="vertical">
  <Button style="@style/Line" android:id="@+id/add" android:text="Add" />
  <Button style="@style/Line" android:id="@+id/north" android:text="North" />
  <Button style="@style/Line" android:id="@+id/south" android:text="South" />
  <Button style="@style/Line" android:id="@+id/sync" android:text="Sync" />
  <Button style="@style/Line" android:id="@+id/export" android:text="Export" />
  <Button style="@style/Line" android:id="@+id/tour" android:text="Tour" />
  <Button style="@style/Line" android:id="@+id/modern" android:text="Modern" />
  <include layout="@layout/footer" />
</LinearLayout>
