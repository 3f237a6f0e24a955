package io.tapline.recording.table;

import static io.tapline.recording.source.UnreadableFileException.quote;

import io.tapline.config.InputSettings;
import io.tapline.recording.source.UnreadableFileException;
import io.tapline.recording.table.Columns.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which of a table's columns play which part in its samples. */
final class ColumnRoles {
  /** A sensor that is often silent fills its column with a word or two. */
  private static final int FEW_WORDS = 3;

  /**
   * A column of readings.
   *
   * @param index its place in a row
   * @param name the last part of its channels' names, or all of it if there is no channel column
   * @param isSure false if most of the first rows had no number in it, so that only numbers are
   *     taken
   */
  record Value(int index, String name, boolean isSure) {}

  final Columns all;
  final int[] channel;
  final int[] x;

  /** None, one, or the time's parts from the largest. */
  final int[] time;

  /** For each entry of {@code output.keep}; {@link Columns#NONE} where the table has none. */
  final int[] kept;

  final int quality;
  final List<Value> values;

  /** Whether a value's name is added to what the channel columns hold. */
  final boolean namesValues;

  /** The columns that have some part. */
  private final BitSet used = new BitSet();

  private final TimeColumns times;
  private final boolean hasRowNumbers;

  ColumnRoles(TableDialect layout, InputSettings settings) throws UnreadableFileException {
    all = new Columns(layout);
    hasRowNumbers = !layout.header().isEmpty() && layout.header().getFirst().matches("#?");
    channel = use(all.find(settings.channel(), "channel"));
    int[] named = use(all.find(settings.value(), "value"));
    int[] given = all.find(settings.x(), "x");
    boolean xIsAReading = named.length == 0 || (given.length > 0 && contains(named, given[0]));
    x = settings.x().isDefault() && xIsAReading ? new int[0] : given;
    times = new TimeColumns(all, i -> !used.get(i) && !contains(x, i));
    int[] chosen = settings.time().isDefault() ? times.guess() : all.find(settings.time(), "time");
    time = use(chosen.length == 1 ? times.completed(chosen[0]) : chosen);
    kept = use(settings.kept().stream().mapToInt(all::find).toArray());
    quality = qualityColumn(settings.quality());
    values = named.length > 0 ? named(named, settings) : numeric(layout.header().isEmpty());
    namesValues = named.length == 0 || settings.value().isList();
    use(x);
    use(values.stream().mapToInt(Value::index).toArray());
  }

  /** Tells the names by which a row can be known for the header. */
  static Predicate<String> knownNames(InputSettings settings) {
    List<String> names =
        Stream.of(settings.channel(), settings.time(), settings.value(), settings.x())
            .flatMap(fields -> fields.names().stream())
            .filter(name -> !LocalisedNumber.isNumber(name))
            .toList();
    return cell ->
        TimeColumns.NAME.matcher(cell).matches() || names.stream().anyMatch(cell::equalsIgnoreCase);
  }

  /** Each column that gives no channel for now, and why. */
  List<String> leftOut() {
    Stream<String> unsure =
        values.stream()
            .filter(value -> !value.isSure && !hasNumber(all.get(value.index)))
            .map(value -> quote(value.name) + " (no number so far)");
    return Stream.concat(
            IntStream.of(all.where(i -> !used.get(i)))
                .mapToObj(i -> quote(all.get(i).name()) + " (" + whyUnused(i) + ")"),
            unsure)
        .toList();
  }

  /** The columns that have a number in the first rows and give channels. */
  int[] channels() {
    return values.stream().mapToInt(Value::index).filter(i -> hasNumber(all.get(i))).toArray();
  }

  private String whyUnused(int column) {
    if (times.isTimeLike(column)) {
      return "another time";
    }
    if (all.get(column).kind() == CellKind.TEXT) {
      return "text";
    }
    return column == 0 && hasRowNumbers ? "row numbers" : "not in input.value";
  }

  private int qualityColumn(InputSettings.Quality rule) throws UnreadableFileException {
    if (!rule.good().isEmpty()) {
      return use(
          all.find(new InputSettings.Fields(List.of(rule.field()), false, false), "quality.field"))[
          0];
    }
    int found = all.find(rule.field());
    return found != Columns.NONE && all.get(found).kind() == CellKind.TEXT
        ? use(found)[0]
        : Columns.NONE;
  }

  private List<Value> named(int[] columns, InputSettings settings) {
    List<Value> named = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      String given = settings.value().names().get(i);
      String name = all.get(columns[i]).name();
      named.add(new Value(columns[i], given.equalsIgnoreCase(name) ? given : name, true));
    }
    return named;
  }

  private List<Value> numeric(boolean hasNoHeader) throws UnreadableFileException {
    IntPredicate isOther = i -> mayHoldReadings(i) && !contains(x, i);
    // The columns of x are only inputs, unless no other has numbers: then each has the rest.
    boolean hasOthers =
        all.where(isOther.and(i -> all.get(i).kind() == CellKind.NUMBER)).length > 0;
    int[] found = all.where(hasOthers ? isOther : this::mayHoldReadings);
    if (found.length == 0) {
      throw new UnreadableFileException(
          "none of its columns holds plain numbers, or numbers of one unit: %s; check input.header and input.separator"
              .formatted(all.listed(all.where(_ -> true))));
    }
    return hasNoHeader && found.length == 1
        ? List.of(new Value(found[0], "value", true))
        : IntStream.of(found)
            .mapToObj(i -> new Value(i, all.get(i).name(), all.get(i).kind() == CellKind.NUMBER))
            .toList();
  }

  private boolean mayHoldReadings(int index) {
    Column column = all.get(index);
    if (used.get(index)
        || (index == 0 && hasRowNumbers)
        || (time.length > 0 && times.isTimeLike(index))) {
      return false;
    }
    return switch (column.kind()) {
      case NUMBER, BLANK -> true;
      case TEXT ->
          column.cells().stream()
                  .filter(cell -> CellKind.of(cell) == CellKind.TEXT)
                  .distinct()
                  .count()
              <= (hasNumber(column) ? FEW_WORDS : 1);
      case DATE, CLOCK -> false;
    };
  }

  private static boolean hasNumber(Column column) {
    return column.kind() == CellKind.NUMBER
        || column.cells().stream().anyMatch(cell -> CellKind.of(cell) == CellKind.NUMBER);
  }

  private int[] use(int... columns) {
    IntStream.of(columns).filter(i -> i != Columns.NONE).forEach(used::set);
    return columns;
  }

  static boolean contains(int[] columns, int column) {
    return Arrays.stream(columns).anyMatch(other -> other == column);
  }
}
