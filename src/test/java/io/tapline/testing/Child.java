package io.tapline.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.core.ConditionTimeoutException;

/** A process that a test started, with its output in files. */
public final class Child implements AutoCloseable {
  /** The unpacked release, which the build makes before the integration tests. */
  public static final Path RELEASE =
      Path.of(System.getProperty("tapline.release", "target/tapline/tapline")).toAbsolutePath();

  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** One step of a long test, such as making a million channels, takes minutes. */
  private static final int MINUTES = System.getProperty("test.tags", "").equals("long") ? 15 : 3;

  /** Generous, since it only bounds how long a failure takes. */
  public static final Duration PATIENCE =
      Duration.ofMinutes(Long.getLong("patience.minutes", MINUTES));

  private final Process process;
  private final Path out;
  private final Path err;

  public Child(Path folder, Map<String, String> environment, List<String> command) {
    try {
      out = Files.createTempFile(folder, "out", ".log");
      err = Files.createTempFile(folder, "err", ".log");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      builder.environment().putAll(environment);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts the release's launcher in a folder. */
  public static Child tapline(Path folder, String... arguments) {
    return tapline(folder, Map.of(), List.of(arguments));
  }

  public static Child tapline(
      Path folder, Map<String, String> environment, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(RELEASE.resolve("tapline").toString()));
    command.addAll(arguments);
    return new Child(folder, environment, command);
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void until(String what, Callable<Boolean> condition) {
    await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(PATIENCE)
        .until(condition);
  }

  /** Waits for the process to end with this status. */
  public Child exits(int status) {
    try {
      until("the process's end", () -> !process.isAlive());
    } catch (ConditionTimeoutException e) {
      kill();
      throw new AssertionError(err(), e);
    }
    assertThat(process.exitValue()).as(this::err).isEqualTo(status);
    return this;
  }

  /** Waits for some text on either stream. */
  public Child prints(String text) {
    until(text, () -> !process.isAlive() || (out() + err()).contains(text));
    assertThat(out() + err()).contains(text);
    return this;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Sends SIGTERM. */
  public Child terminate() {
    process.destroy();
    return this;
  }

  /** Sends SIGKILL, and waits for it to work. */
  public void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
    // Not onExit(), which needs a free thread in the common pool.
    while (process.isAlive()) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  public Path outFile() {
    return out;
  }

  public String out() {
    return read(out);
  }

  public String err() {
    return read(err);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    kill();
  }
}
