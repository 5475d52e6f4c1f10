package org.example.atlas;

import android.os.Bundle;
import android.os.Handler;
import android.os.Message;

public class EditActivity extends BaseActivity {
  private static final int CHECKED = 2;
  private EditBinding binding;
  private final Handler handler =
      new Handler() {
        @Override
        public void handleMessage(Message message) {
          if (message.what == CHECKED) {
            Faults.raise("message of a thread");
          }
        }
      };

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    binding = EditBinding.inflate(getLayoutInflater());
    setContentView(binding.root);
    binding.save.setOnClickListener(view -> save());
    binding.check.setOnClickListener(
        view -> new Thread(() -> handler.sendEmptyMessage(CHECKED)).start());
  }

  private void save() {
    String text = binding.height.getText().toString().trim();
    setTitle(Integer.parseInt(text) + " m"); // "text of a field"
    setResult(RESULT_OK);
    finish();
  }
}
