package org.example.atlas;

import android.view.LayoutInflater;
import android.view.View;
import android.widget.EditText;

/** Has the shape of a class that view binding generates. */
final class EditBinding {
  final View root;
  final EditText height;
  final View save;
  final View check;

  private EditBinding(View root, EditText height, View save, View check) {
    this.root = root;
    this.height = height;
    this.save = save;
    this.check = check;
  }

  static EditBinding inflate(LayoutInflater inflater) {
    View root = inflater.inflate(R.layout.edit, null);
    return new EditBinding(
        root,
        root.findViewById(R.id.height),
        root.findViewById(R.id.save),
        root.findViewById(R.id.check));
  }
}
