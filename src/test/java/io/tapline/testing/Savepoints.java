package io.tapline.testing;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;

/** The committed savepoints, which every later release must open. */
public final class Savepoints {
  /** The system property that names a fixture to be written. */
  public static final String NEW = "new.fixture";

  /** Longer than a page of the MSE window, with a lap that ends soon after each fixture does. */
  public static final int LONG_WINDOW = 170;

  private Savepoints() {}

  public static Path named(String name) {
    return Path.of("src/test/resources/savepoints", name).toAbsolutePath();
  }

  public static void keepAsNew(String savepoint) throws IOException {
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(savepoint),
        new org.apache.flink.core.fs.Path(named(System.getProperty(NEW)).toString()),
        false);
  }
}
