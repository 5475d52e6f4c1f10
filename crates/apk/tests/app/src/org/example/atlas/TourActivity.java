package org.example.atlas;

import android.app.Activity;
import android.app.Fragment;
import android.os.Bundle;
import android.view.LayoutInflater;
import android.view.View;
import android.view.ViewGroup;
import androidx.navigation.NavController;

public class TourActivity extends Activity {
  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    setContentView(R.layout.tour);
  }

  public static class Welcome extends Fragment {
    @Override
    public View onCreateView(LayoutInflater inflater, ViewGroup parent, Bundle saved) {
      View root = inflater.inflate(R.layout.welcome, parent, false);
      root.findViewById(R.id.begin)
          .setOnClickListener(view -> new NavController().navigate(R.id.to_lesson));
      return root;
    }
  }

  public static class Lesson extends Fragment {
    @Override
    public void onResume() {
      super.onResume();
      Faults.raise("destination of a graph");
    }
  }
}
