package reenact.phone.process;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/** Loads the app's classes anew for each process. Robolectric's libraries stay out of its sight. */
public final class AppLoader extends URLClassLoader {
  /** On Android these come before the app's own classes of the same name. */
  private static final Pattern BOOT =
      Pattern.compile(
          "(android|com\\.android|dalvik|libcore|org\\.apache\\.http|org\\.json|org\\.xmlpull)\\..*");

  private static final Pattern BUNDLED = Pattern.compile("android\\.(support|arch)\\..*");

  /** The files that the loaders of all processes share. */
  public record Sources(AppCode code, ZipFile framework, URL apk) {
    public static Sources open(Path classes, Path framework, Path apk) throws IOException {
      return new Sources(
          new AppCode(classes), new ZipFile(framework.toFile()), apk.toUri().toURL());
    }
  }

  private final Sources sources;

  static {
    registerAsParallelCapable();
  }

  public AppLoader(Sources sources) {
    super(new URL[] {sources.apk()}, ClassLoader.getPlatformClassLoader());
    this.sources = sources;
  }

  /** Whether the class is in the APK. */
  public boolean has(String name) {
    return sources.code().has(name);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    boolean isOwn = has(name);
    boolean isBoot = BOOT.matcher(name).matches() && !BUNDLED.matcher(name).matches();
    boolean inFramework =
        (!isOwn || isBoot) && sources.framework().getEntry(AppCode.file(name)) != null;
    if (inFramework || name.startsWith("reenact.phone.hooks.")) {
      return AppLoader.class.getClassLoader().loadClass(name);
    }
    if (!isOwn) {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = sources.code().read(name);
    return defineClass(name, bytes, 0, bytes.length);
  }
}
