<resources>
  <string name="save">Speichern</string>
</resources>
