package io.tapline.bench.job;

import io.tapline.testing.Child;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A job and its input. Every job gets the launcher's JVM options and a parallelism of 1.
 *
 * @param name for the table
 * @param load its input
 * @param main a job that takes the servers and two topics as arguments; null for Tapline
 * @param options Tapline's settings, and JVM options, which start with a hyphen
 */
record BenchedJob(String name, Load load, Class<?> main, List<String> options) {
  static final String GD = "model={rule: gd, taps: 32, eta: 0.001}";
  static final String ROCKSDB = "flink.state.backend.type=rocksdb";
  static final BenchedJob TEXTBOOK = other("textbook job", TextbookJob.class);
  static final BenchedJob TEXTBOOK_ROCKSDB =
      other("textbook job on RocksDB", TextbookJob.class, "-Dbackend=rocksdb");

  static BenchedJob tapline(String name, Load load, String... options) {
    return new BenchedJob(name, load, null, List.of(options));
  }

  static BenchedJob other(String name, Class<?> main, String... jvmOptions) {
    return new BenchedJob(name, Load.PLAIN, main, List.of(jvmOptions));
  }

  BenchedJob on(Load otherLoad) {
    return new BenchedJob(name, otherLoad, main, options);
  }

  /** Starts it, to write one record to the output topic for each that it reads. */
  Child start(Path folder, String servers, String output) {
    List<String> jvmOptions =
        new ArrayList<>(options.stream().filter(option -> option.startsWith("-")).toList());
    jvmOptions.add("-Djava.io.tmpdir=" + folder);
    if (main != null) {
      List<String> command =
          new ArrayList<>(List.of(Child.JAVA, "@" + Child.RELEASE.resolve("lib/jvm.options")));
      command.addAll(jvmOptions);
      command.addAll(
          List.of(
              "-cp",
              System.getProperty("stock.jars")
                  + File.pathSeparator
                  + System.getProperty("java.class.path"),
              main.getName(),
              servers,
              load.topic(),
              output));
      return new Child(folder, Map.of(), command);
    }
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "run",
                "--set=job.name=" + output,
                "--set=kafka.servers=" + servers,
                "--set=kafka.input=" + load.topic()));
    // A restart would be counted as results, so every job ends at its first failure.
    arguments.add("--set=flink.restart-strategy.type=none");
    arguments.add("--set=kafka." + (load == Load.JUNK ? "rejects=" : "output=") + output);
    options.stream()
        .filter(option -> !option.startsWith("-"))
        .forEach(setting -> arguments.add("--set=" + setting));
    jvmOptions.add(System.getenv().getOrDefault("TAPLINE_JAVA_OPTS", ""));
    return Child.tapline(
        folder, Map.of("TAPLINE_JAVA_OPTS", String.join(" ", jvmOptions)), arguments);
  }
}
