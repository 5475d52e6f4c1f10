<navigation xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:app="http://schemas.android.com/apk/res-auto" app:startDestination="@id/welcome">
  <fragment android:id="@+id/welcome" android:name="org.example.atlas.TourActivity$Welcome">
    <action android:id="@+id/to_lesson" app:destination="@id/lesson" />
  </fragment>
  <fragment android:id="@+id/lesson" android:name="org.example.atlas.TourActivity$Lesson" />
</navigation>
