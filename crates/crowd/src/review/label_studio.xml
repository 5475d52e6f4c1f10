<View>
  <Style>
    .review pre { padding: 12px; background: rgba(127, 127, 127, 0.1); white-space: pre-wrap; }
    .review mark { background: #ffefad; color: #1c2127; }
    .review pre, .review pre mark, .review summary { font: 14px/1.6 monospace !important; }
    .review summary { cursor: pointer; }
    .review details p { margin: 4px 0 8px 16px; white-space: pre-wrap; }
  </Style>
  <View className="review">
    <HyperText name="shown" value="$html" inline="true" selectionEnabled="false"/>
  </View>
  <Choices name="choice" toName="shown" value="$options" choice="single-radio" required="true"/>
  <TextArea name="fix" toName="shown" rows="1" maxSubmissions="1" editable="true" placeholder="The correction, for the last option"/>
</View>
