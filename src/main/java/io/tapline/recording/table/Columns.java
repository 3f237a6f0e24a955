package io.tapline.recording.table;

import static io.tapline.recording.source.UnreadableFileException.quote;

import io.tapline.config.InputSettings;
import io.tapline.recording.source.UnreadableFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A table's columns: their names, and what their first cells hold. */
final class Columns {
  static final int NONE = -1;

  private static final Pattern WITH_UNIT =
      Pattern.compile("(.{0,40}\\d)(\\h?[%°\\p{L}][\\p{L}°/²³]{0,7})");

  /**
   * One column.
   *
   * @param name the header's, made unique, or else one from its number
   * @param unit what follows each of its numbers, such as "%"; mostly empty
   */
  record Column(String name, List<String> cells, CellKind kind, String unit) {
    long distinct() {
      return cells.stream().distinct().count();
    }
  }

  private final List<Column> all = new ArrayList<>();

  Columns(TableDialect layout) {
    Set<String> taken = new HashSet<>();
    for (int i : IntStream.range(0, layout.width()).toArray()) {
      String given = i < layout.header().size() ? layout.header().get(i) : "";
      String name = given.isEmpty() ? "column" + (i + 1) : given;
      while (!taken.add(name)) {
        name += "_" + (i + 1);
      }
      List<String> cells =
          layout.rows().stream().map(row -> i < row.size() ? row.get(i) : "").toList();
      CellKind kind = CellKind.ofColumn(layout.rows(), i);
      String unit = kind == CellKind.TEXT ? unit(cells) : "";
      all.add(new Column(name, cells, unit.isEmpty() ? kind : CellKind.NUMBER, unit));
    }
  }

  Column get(int index) {
    return all.get(index);
  }

  int[] where(IntPredicate test) {
    return IntStream.range(0, all.size()).filter(test).toArray();
  }

  int first(IntPredicate test) {
    return IntStream.range(0, all.size()).filter(test).findFirst().orElse(NONE);
  }

  /** By its exact name, else in another letter case, else by its number from 1. */
  int find(String name) {
    int found = first(i -> get(i).name.equals(name));
    found = found != NONE ? found : first(i -> get(i).name.equalsIgnoreCase(name));
    return found != NONE ? found : first(i -> name.equals(Integer.toString(i + 1)));
  }

  /** The columns that a setting names. Only its default may be absent. */
  int[] find(InputSettings.Fields fields, String key) throws UnreadableFileException {
    int[] found = fields.names().stream().mapToInt(this::find).toArray();
    for (int i = 0; i < found.length; i++) {
      if (found[i] == NONE && (fields.isDefault() || (fields.isNone() && !key.equals("value")))) {
        return new int[0];
      }
      if (found[i] == NONE) {
        throw new UnreadableFileException(
            "input.%s names the column %s, but the columns are %s"
                .formatted(key, quote(fields.names().get(i)), listed(where(_ -> true))));
      }
    }
    return found;
  }

  String listed(int[] indexes) {
    return few(IntStream.of(indexes).mapToObj(i -> quote(get(i).name)).toList());
  }

  static String few(List<String> items) {
    int shown = items.size() > 20 ? 10 : items.size();
    return String.join(", ", items.subList(0, shown))
        + (shown < items.size() ? " and " + (items.size() - shown) + " more" : "");
  }

  /** A change of unit, as from W to kW, must not pass for a change of value, so all must agree. */
  private static String unit(List<String> cells) {
    List<String> units = new ArrayList<>();
    for (String cell :
        cells.stream().filter(cell -> CellKind.of(cell) != CellKind.BLANK).toList()) {
      Matcher parts = WITH_UNIT.matcher(cell);
      if (parts.matches() && LocalisedNumber.isNumber(parts.group(1))) {
        units.add(parts.group(2));
      }
    }
    return 2 * units.size() > cells.size() && Set.copyOf(units).size() == 1 ? units.getFirst() : "";
  }
}
