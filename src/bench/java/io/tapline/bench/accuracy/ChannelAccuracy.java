package io.tapline.bench.accuracy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Prints the figures of docs/detector.md. Each column of each file is one channel. */
final class ChannelAccuracy {
  private static final List<String> WITH_FAULTS = List.of("nab", "kpi", "wsd", "nasa", "ucr");
  private static final List<String> HEALTHY = List.of("synthetic", "healthy");

  private ChannelAccuracy() {}

  static void print(Path data) throws IOException {
    System.out.println("Channels");
    double f1 = 0;
    double falseAlarms = 0;
    for (String set : WITH_FAULTS) {
      AlarmScore score = score(data, set);
      System.out.printf(
          "  %-16s event F1 %.3f, %.1f false alarms in 10,000, %d of %d faults found%n",
          set, score.eventF1(), score.falseAlarmRate(), score.found(), score.faults());
      f1 += score.eventF1() / WITH_FAULTS.size();
      falseAlarms += score.falseAlarmRate() / WITH_FAULTS.size();
    }
    System.out.printf(
        "  %-16s event F1 %.3f, %.1f false alarms in 10,000%n", "mean", f1, falseAlarms);
    for (String set : HEALTHY) {
      System.out.printf(
          "  %-16s %.1f false alarms in 10,000%n", set, score(data, set).falseAlarmRate());
    }
    System.out.printf("  %-16s %.1f%n", "NAB's own score", NabScore.of(data.resolve("faults/nab")));
    PlantedFaults.print(data);
  }

  private static AlarmScore score(Path data, String set) throws IOException {
    AlarmScore score = new AlarmScore();
    for (LabelledFile file : LabelledFile.readAll(data.resolve("faults").resolve(set))) {
      for (int sensor = 0; sensor < file.sensors(); sensor++) {
        ChannelRun run = new ChannelRun(file.column(sensor));
        score.add(file.labels, run.inTrouble, run.severities);
      }
    }
    return score;
  }
}
