<resources>
  <string name="save">Save</string>
  <string name="places">Places</string>
  <string name="forget">Forget</string>
  <string-array name="formats">
    <item>As text</item>
    <item>As a table</item>
  </string-array>
  <style name="Line">
    <item name="android:layout_width">match_parent</item>
    <item name="android:layout_height">wrap_content</item>
  </style>
  <attr name="destination" format="reference" />
  <attr name="startDestination" format="reference" />
  <attr name="navGraph" format="reference" />
</resources>
