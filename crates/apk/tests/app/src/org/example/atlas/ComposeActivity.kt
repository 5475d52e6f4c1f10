package org.example.atlas

import android.app.Activity
import android.os.Bundle
import androidx.compose.foundation.clickable
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.Row
import androidx.compose.material.Button
import androidx.compose.material.Text
import androidx.compose.material.TextField
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.platform.testTag

/** It is only read, never run: Compose itself is not in the APK. */
class ComposeActivity : Activity() {
  private var content: (@Composable () -> Unit)? = null

  override fun onCreate(saved: Bundle?) {
    super.onCreate(saved)
    content = { Screen(title.toString()) }
  }
}

@Composable
fun Screen(title: String) {
  Column {
    Button(onClick = { Faults.raise("composable button") }, Modifier.testTag("send")) { Text("Send") }
    Row(Modifier.clickable { Faults.raise("clickable row" + title) }) { Text("Open the map") }
    TextField(title, onValueChange = { Faults.raise("composable field") }, label = { Text("Note") })
    Share(onShare = { Faults.raise("lambda that is passed on") })
  }
}

@Composable
fun Share(onShare: () -> Unit) {
  Button(onClick = onShare) { Text("Share") }
}
