package reenact.phone.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipFile;
import reenact.phone.trace.Probes;

/** The bytes of the app's classes, as its next process is to load them. */
public final class AppCode {
  private final ZipFile jar;
  private final Probes probes = new Probes();
  private final Map<String, byte[]> probed = new ConcurrentHashMap<>();
  private volatile Set<String> tracedPackages = Set.of();
  private volatile Map<String, byte[]> replaced = Map.of();

  AppCode(Path jar) throws IOException {
    this.jar = new ZipFile(jar.toFile());
  }

  /** Sets the packages that are traced, and the classes that stand in for the jar's. */
  public void set(Set<String> tracedPackages, Map<String, byte[]> replaced) {
    probed.keySet().removeAll(this.replaced.keySet());
    probed.keySet().removeAll(replaced.keySet());
    this.tracedPackages = tracedPackages;
    this.replaced = replaced;
  }

  public Probes probes() {
    return probes;
  }

  boolean has(String name) {
    return jar.getEntry(file(name)) != null;
  }

  byte[] read(String name) {
    String inPackage = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
    if (!tracedPackages.contains(inPackage)) {
      return plain(name);
    }
    return probed.computeIfAbsent(name, key -> probes.addTo(plain(name)));
  }

  private byte[] plain(String name) {
    if (replaced.containsKey(name)) {
      return replaced.get(name);
    }
    try (var input = jar.getInputStream(jar.getEntry(file(name)))) {
      return input.readAllBytes();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static String file(String name) {
    return name.replace('.', '/') + ".class";
  }
}
