package io.tapline.bench.accuracy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One column of a public data set, without its empty cells. Times are epoch milliseconds. */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
record TimedSeries(String group, String name, long[] times, double[] values) {

  /** Every column of a file whose first has ISO times in UTC. */
  static List<TimedSeries> read(Path file) throws IOException {
    List<String[]> lines = Files.readAllLines(file).stream().map(l -> l.split(",", -1)).toList();
    String[] header = lines.get(0);
    List<TimedSeries> columns = new ArrayList<>();
    for (int column : IntStream.range(1, header.length).toArray()) {
      List<String[]> rows = lines.stream().skip(1).filter(row -> !row[column].isEmpty()).toList();
      columns.add(
          new TimedSeries(
              file.getName(file.getNameCount() - 2).toString(),
              file.getFileName() + " " + header[column],
              rows.stream().mapToLong(row -> millis(row[0])).toArray(),
              rows.stream().mapToDouble(row -> Double.parseDouble(row[column])).toArray()));
    }
    return columns;
  }

  int size() {
    return values.length;
  }

  /** The index of the last sample at or before a time; -1 if there is none. */
  int latestAt(double time) {
    int found = Arrays.binarySearch(times, (long) Math.floor(time));
    return found >= 0 ? found : -found - 2;
  }

  private static long millis(String time) {
    return LocalDateTime.parse(time.replace(' ', 'T').replace("Z", ""))
        .toInstant(ZoneOffset.UTC)
        .toEpochMilli();
  }
}
