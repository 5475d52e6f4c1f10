import java.nio.file.Path;
import maestro.orchestra.yaml.YamlCommandReader;

/** Reads each flow as Maestro does before it runs one, and fails at the first that it refuses. */
final class Parse {
  public static void main(String[] flows) {
    for (String flow : flows) {
      System.err.println(flow);
      YamlCommandReader.INSTANCE.readCommands(Path.of(flow));
    }
  }
}
