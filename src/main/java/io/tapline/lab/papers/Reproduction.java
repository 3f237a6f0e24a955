package io.tapline.lab.papers;

import io.tapline.lab.papers.Experiment.Findings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs every experiment of both papers. Any run gives the same figures. */
public final class Reproduction {
  /** The file in the output folder that holds the tables. */
  public static final String RESULTS = "results.md";

  private final List<Experiment> experiments;

  Reproduction(List<Experiment> experiments) {
    this.experiments = experiments;
  }

  /**
   * Gets the experiments ready.
   *
   * @param g168 a CSV file of the G.168 echo paths, or null to leave them out
   * @throws io.tapline.config.TaplineException if that file cannot be used
   */
  public static Reproduction of(@Nullable Path g168) {
    List<Experiment> experiments = new ArrayList<>();
    experiments.add(new SteadyStateExperiment());
    // The paper gives neither its sampling rate nor its filter's length.
    experiments.add(rooms("rooms", 8000, 1024));
    experiments.add(rooms("rooms-44khz", 44_100, 2048));
    if (g168 != null) {
      experiments.add(new EchoExperiment("g168", "The echo paths of ITU-T G.168", G168.read(g168)));
    }
    experiments.add(new TwoStepExperiment());
    return new Reproduction(experiments);
  }

  /** How many times {@link #run} ticks. */
  public int cases() {
    return experiments.stream().mapToInt(Experiment::cases).sum();
  }

  /** Writes the plots and the tables into a folder, and gives the tables as Markdown. */
  public String run(Path folder, Runnable tick) throws IOException {
    Files.createDirectories(folder);
    StringBuilder text = new StringBuilder();
    for (Experiment experiment : experiments) {
      Findings found = experiment.run(tick);
      String figure = found.name() + ".png";
      text.append("## " + found.title() + "\n\n" + found.method() + "\n" + found.table());
      text.append("\n![Plots](" + figure + ")\n\n");
      Files.writeString(folder.resolve(RESULTS), text);
      Plot.save(found.plots(), found.columns(), folder.resolve(figure));
    }
    return text.toString();
  }

  private static Experiment rooms(String name, int hertz, int taps) {
    return new EchoExperiment(
        name,
        "Hill and Williamson, Figure 2: rooms at " + hertz + " Hz",
        Stream.of(Room.CONCRETE, Room.OFFICE, Room.STUDIO).map(r -> r.path(hertz, taps)).toList());
  }
}
