package io.tapline.bench.accuracy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A CSV file with a header, in which every column but {@code label} and {@code date} is a sensor.
 * The labels are those of {@link AlarmScore}.
 */
final class LabelledFile {
  /** A file with no labels is taken as healthy after so many rows. */
  private static final int UNLABELLED_LEAD_IN = 1500;

  /** The file's name without its ending. */
  final String name;

  /** Each row's values, in the order of the sensors' columns. */
  final double[][] rows;

  final int[] labels;

  private LabelledFile(Path file) throws IOException {
    name = file.getFileName().toString().replaceFirst("\\.csv$", "");
    List<String> lines = Files.readAllLines(file);
    List<String> header = List.of(lines.get(0).split(",", -1));
    int label = header.indexOf("label");
    int[] sensors =
        IntStream.range(0, header.size())
            .filter(column -> column != label && !header.get(column).equals("date"))
            .toArray();
    rows = new double[lines.size() - 1][];
    labels = new int[rows.length];
    for (int row = 0; row < rows.length; row++) {
      String[] fields = lines.get(row + 1).split(",", -1);
      rows[row] = Arrays.stream(sensors).mapToDouble(i -> Double.parseDouble(fields[i])).toArray();
      int assumed = row < UNLABELLED_LEAD_IN ? AlarmScore.LEAD_IN : AlarmScore.NORMAL;
      labels[row] = label < 0 ? assumed : (int) Double.parseDouble(fields[label]);
    }
  }

  static LabelledFile read(Path file) throws IOException {
    return new LabelledFile(file);
  }

  /** The CSV files of a folder, in the order of their names. */
  static List<LabelledFile> readAll(Path folder) throws IOException {
    List<LabelledFile> all = new ArrayList<>();
    try (var files = Files.list(folder)) {
      for (Path file : files.filter(f -> f.toString().endsWith(".csv")).sorted().toList()) {
        all.add(read(file));
      }
    }
    return all;
  }

  int sensors() {
    return rows[0].length;
  }

  /** One sensor's values. */
  double[] column(int sensor) {
    return Arrays.stream(rows).mapToDouble(row -> row[sensor]).toArray();
  }
}
