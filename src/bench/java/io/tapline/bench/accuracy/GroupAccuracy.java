package io.tapline.bench.accuracy;

import io.tapline.group.GroupDetector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Prints the figures of docs/detector.md. Each file is one group, and each row a frame. */
final class GroupAccuracy {
  private static final List<String> WITH_FAULTS = List.of("skab", "asd", "smd");
  private static final List<String> HEALTHY = List.of("healthy", "synthetic-group");

  /** In blame.json: a fault's first row, its last row, and the sensors that took part. */
  private static final Pattern FAULT = Pattern.compile("\\[(\\d+),(\\d+),\\[([\\d,]*)]]");

  /** What the detector said at each row. The culprit is the member with most blame so far. */
  @SuppressWarnings("ArrayRecordComponent") // A list would box every number.
  private record Run(
      String name, int[] labels, boolean[] inTrouble, double[] severities, int[] culprits) {}

  private GroupAccuracy() {}

  static void print(Path faults) throws IOException {
    String blame = Files.readString(faults.resolve("blame.json")).replaceAll("\\s", "");
    System.out.println("Groups");
    double f1 = 0;
    double falseAlarms = 0;
    List<Boolean> blamed = new ArrayList<>();
    for (String set : WITH_FAULTS) {
      List<Run> runs = runs(faults, set);
      AlarmScore score = score(runs);
      System.out.printf(
          "  %-16s event F1 %.3f, %.1f false alarms in 10,000, %d of %d faults found, AUC-PR %.2f, F1 by frame %.2f%n",
          set,
          score.eventF1(),
          score.falseAlarmRate(),
          score.found(),
          score.faults(),
          score.aucPr(),
          score.pointF1());
      f1 += score.eventF1() / WITH_FAULTS.size();
      falseAlarms += score.falseAlarmRate() / WITH_FAULTS.size();
      runs.forEach(run -> blamed.addAll(blamedRightly(run, blame)));
    }
    System.out.printf(
        "  %-16s event F1 %.3f, %.1f false alarms in 10,000%n", "mean", f1, falseAlarms);
    System.out.printf(
        "  %-16s right in %d of %d faults%n",
        "blame", blamed.stream().filter(right -> right).count(), blamed.size());
    for (String set : HEALTHY) {
      AlarmScore score = score(runs(faults, set));
      System.out.printf(
          "  %-16s %.1f false alarms in 10,000 (%d), %.1f%% of frames in trouble%n",
          set, score.falseAlarmRate(), score.falseAlarms(), 100 * score.normalShareInTrouble());
    }
    System.out.printf(
        "  %-16s %.1f%% of faulty frames in trouble%n",
        "te", 100 * score(runs(faults, "te")).faultyShareInTrouble());
  }

  private static List<Run> runs(Path faults, String set) throws IOException {
    return LabelledFile.readAll(faults.resolve(set)).stream().map(file -> run(set, file)).toList();
  }

  private static Run run(String set, LabelledFile file) {
    int rows = file.rows.length;
    Run run =
        new Run(
            set + "/" + file.name, file.labels, new boolean[rows], new double[rows], new int[rows]);
    GroupDetector detector = new GroupDetector(1);
    IntStream.range(0, file.sensors()).forEach(sensor -> detector.addMember());
    for (int row = 0; row < rows; row++) {
      detector.update(file.rows[row]);
      run.inTrouble[row] = detector.inTrouble();
      run.severities[row] = detector.severity();
      if (detector.inTrouble()) {
        double[] shares = detector.blame();
        for (int member = 0; member < shares.length; member++) {
          run.culprits[row] =
              shares[member] > shares[run.culprits[row]] ? member : run.culprits[row];
        }
      }
    }
    return run;
  }

  private static AlarmScore score(List<Run> runs) {
    AlarmScore score = new AlarmScore();
    runs.forEach(run -> score.add(run.labels, run.inTrouble, run.severities));
    return score;
  }

  /**
   * For each listed fault that met with trouble: whether the culprit, at the fault's last row in
   * trouble, is one of its sensors.
   */
  private static List<Boolean> blamedRightly(Run run, String blame) {
    List<Boolean> rights = new ArrayList<>();
    Matcher list = Pattern.compile(Pattern.quote(run.name + "\":") + "([^\"]*)").matcher(blame);
    Matcher fault = FAULT.matcher(list.find() ? list.group(1) : "");
    while (fault.find()) {
      List<String> sensors = Arrays.asList(fault.group(3).split(",", -1));
      int last = Math.min(Integer.parseInt(fault.group(2)), run.labels.length - 1);
      IntStream.rangeClosed(Integer.parseInt(fault.group(1)), last)
          .filter(row -> run.inTrouble[row])
          .max()
          .ifPresent(row -> rights.add(sensors.contains(String.valueOf(run.culprits[row]))));
    }
    return rights;
  }
}
