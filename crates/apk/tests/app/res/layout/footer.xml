<Button xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Line" android:id="@+id/about" android:text="About" android:onClick="showAbout" />
