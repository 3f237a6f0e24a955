package io.tapline.bench;

import io.tapline.bench.accuracy.ForestRatios;
import io.tapline.bench.job.CrowdRatios;
import io.tapline.bench.job.JobRatios;
import io.tapline.bench.job.Latency;
import io.tapline.bench.job.StartUp;
import io.tapline.bench.job.WatchCost;
import io.tapline.bench.job.WholeRuns;
import io.tapline.bench.kernel.KernelRatios;
import io.tapline.bench.replay.ReplayRatios;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.FileUtils;

/** Runs the benchmarks that its arguments name, or all, against a broker in its own process. */
public final class Bench {
  private static final List<String> ALL =
      List.of(
          "jobs",
          "channels",
          "whole",
          "latency",
          "watch",
          "forest",
          "startup",
          "large",
          "kernels",
          "replay");

  private Bench() {}

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("tapline-bench");
    int port = Child.freePort();
    try (Child broker =
            Child.tapline(
                    folder,
                    "broker",
                    "--port=" + port,
                    "--property=file.delete.delay.ms=0",
                    "--property=log.segment.delete.delay.ms=0")
                .prints("ready");
        Kafka kafka = new Kafka("127.0.0.1:" + port)) {
      for (String argument : args.length == 0 ? ALL : List.of(args)) {
        String[] parts = argument.split("=", 2);
        String selection = parts.length == 2 ? parts[1] : "";
        System.out.println();
        switch (parts[0]) {
          case "jobs" -> new JobRatios(kafka, folder).print(selection);
          case "channels" -> new CrowdRatios(kafka, folder).print(selection);
          case "whole" -> new WholeRuns(kafka, folder).print();
          case "watch" -> new WatchCost(kafka, folder).print();
          case "forest" -> ForestRatios.print();
          case "latency" -> new Latency(kafka, folder).print();
          case "startup" -> new StartUp(kafka, folder).print();
          case "large" -> new StartUp(kafka, folder).printLarge();
          case "kernels" -> KernelRatios.main(new String[] {selection});
          case "replay" ->
              ReplayRatios.main(new String[] {Child.RELEASE.resolve("tapline").toString()});
          default -> throw new IllegalArgumentException(argument + " is not one of " + ALL);
        }
      }
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
  }
}
