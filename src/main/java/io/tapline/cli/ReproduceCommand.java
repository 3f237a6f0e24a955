package io.tapline.cli;

import io.tapline.config.TaplineException;
import io.tapline.lab.papers.Reproduction;
import java.io.IOException;
import java.nio.file.Path;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the papers' experiments on the production filters. */
@Command(name = "reproduce", description = "Runs the papers' experiments, as tables and plots.")
final class ReproduceCommand implements Runnable {
  private static final int BAR_WIDTH = 79;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for the tables and plots (${DEFAULT-VALUE}).")
  private Path folder = Path.of("tapline-results");

  @Option(
      names = "--g168",
      paramLabel = "FILE.csv",
      description = "The echo paths of ITU-T G.168, as model,tap,coefficient,gain.")
  private @Nullable Path g168;

  @Override
  public void run() {
    // The plots go to files, so a DISPLAY that cannot be reached must not matter.
    System.setProperty("java.awt.headless", "true");
    Reproduction reproduction = Reproduction.of(g168);
    String tables;
    try (ProgressBar bar = progressBar(reproduction.cases())) {
      tables = reproduction.run(folder, bar::step);
    } catch (IOException e) {
      throw new TaplineException("cannot write into the folder " + folder + ": " + e, e);
    }
    System.out.print(tables);
    System.err.println("The plots and " + Reproduction.RESULTS + " are in " + folder);
  }

  private static ProgressBar progressBar(int cases) {
    return ProgressBar.builder()
        .setTaskName("Experiments")
        .setInitialMax(cases)
        .setStyle(ProgressBarStyle.ASCII)
        .setConsumer(new ConsoleProgressBarConsumer(System.err, BAR_WIDTH))
        .hideEta()
        .build();
  }
}
