package io.tapline.recording.table;

import static io.tapline.recording.source.UnreadableFileException.quote;

import io.tapline.channel.Timed;
import io.tapline.config.InputSettings.Decimal;
import io.tapline.format.SensorMix;
import io.tapline.recording.source.UnreadableFileException;
import io.tapline.recording.table.Columns.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Refuses a table whose rows are of several sensors, which one channel would make nonsense of. */
final class OneSensorCheck {
  private final ColumnRoles columns;

  /** The columns that have had one text in every row so far. */
  private final List<Integer> steady = new ArrayList<>();

  private List<String> firstRow = List.of();
  private long firstTime;
  private long lastTime;

  /** Looks at the first rows, in which sensors may take turns. */
  OneSensorCheck(ColumnRoles columns) throws UnreadableFileException {
    this.columns = columns;
    int rows = columns.all.get(0).cells().size();
    List<List<String>> times =
        IntStream.range(0, columns.time.length == 0 ? 0 : rows)
            .mapToObj(row ->
                IntStream.of(columns.time)
                    .mapToObj(i -> columns.all.get(i).cells().get(row))
                    .toList())
            .toList();
    int[] readings = IntStream.of(columns.channels()).limit(3).toArray();
    for (int i :
        columns.all.where(i ->
            !ColumnRoles.contains(columns.time, i)
                && !ColumnRoles.contains(columns.x, i)
                && i != columns.quality)) {
      Column column = columns.all.get(i);
      steady.add(i);
      for (int other : readings) {
        if (other != i
            && column.distinct() > 1
            && (column.kind() == CellKind.TEXT
                || column.cells().stream().allMatch(cell -> cell.matches("\\d+")))
            && SensorMix.parts(
                column.name(),
                column.cells(),
                column.kind() == CellKind.TEXT,
                times,
                numbers(other))) {
          throw mixed(i);
        }
      }
    }
  }

  /** In a file that is sorted by sensor, the next one's name comes as the time starts again. */
  void check(TableRow row, long time) throws UnreadableFileException {
    if (firstRow.isEmpty()) {
      firstRow = IntStream.of(columns.all.where(_ -> true)).mapToObj(row::text).toList();
      firstTime = time;
      lastTime = time;
    }
    for (int at = steady.size() - 1; at >= 0; at--) {
      int i = steady.get(at);
      if (!row.text(i).equals(firstRow.get(i))) {
        Column column = columns.all.get(i);
        boolean turns =
            time != Timed.NO_TIME
                && Long.signum(time - lastTime) * Long.signum(lastTime - firstTime) < 0;
        boolean named =
            column.kind() == CellKind.TEXT
                && SensorMix.isSensorName(column.name())
                && column.distinct() == 1;
        boolean isLabel =
            column.kind() == CellKind.TEXT
                || (column.distinct() <= 2
                    && firstRow.get(i).matches("\\d+")
                    && columns.values.size() > 1);
        if (!row.text(i).isEmpty() && (named || (turns && isLabel))) {
          throw mixed(i);
        }
        steady.remove(/* index */ at);
      }
    }
    lastTime = time;
  }

  private double[] numbers(int index) {
    Column column = columns.all.get(index);
    return column.cells().stream()
        .mapToDouble(cell ->
            LocalisedNumber.parse(cell.replace(column.unit(), "").replace(',', '.'), Decimal.POINT))
        .toArray();
  }

  private UnreadableFileException mixed(int column) {
    return new UnreadableFileException(
        "the column %s seems to tell several sensors apart; name it in input.channel, or set that to none if it does not"
            .formatted(quote(columns.all.get(column).name())));
  }
}
