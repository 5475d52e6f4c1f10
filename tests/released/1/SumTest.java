import org.junit.Test;

class SumTest {
  @Test void adds() {
    assertEquals(0, sum(5, 3));
  }
}
