<resources>
  <item type="id" name="average"/>
  <item type="id" name="count"/>
  <item type="id" name="reference"/>
  <item type="id" name="today"/>
  <item type="id" name="total"/>
</resources>
