package androidx.navigation;

/** Stands in for the library's class, of which the map needs only the name. */
public class NavController {
  public void navigate(int id) {
    System.out.println(id);
  }
}
