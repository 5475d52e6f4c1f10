<FrameLayout xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:app="http://schemas.android.com/apk/res-auto"
    style="@style/Line" android:id="@+id/host" app:navGraph="@navigation/tour" />
