package io.tapline.format;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells whether what would be one channel is several sensors, which some field tells apart. */
public final class SensorMix {
  private static final Pattern SENSOR_NAME =
      Pattern.compile(
          "(?i)(?:.*\\.)?_?(?:(?:sensor|device|tag|series|metric|signal|station|entity|node|machine|asset|meter"
              + "|var(?:iable)?|field|measurement|topic|host|serial)(?:[ _.-]?(?:id|name|number))?|id|name)");

  /** One sensor's steps are less than this share of those between rows. */
  private static final double APART = 0.3;

  /** So few of the rows have a time of their own when sensors share it. */
  private static final double SHARED_TIMES = 0.75;

  private static final double NEARLY_ALL = 0.95;

  private SensorMix() {}

  /** Whether a field is called as one that names sensors often is. */
  public static boolean isSensorName(String field) {
    return SENSOR_NAME.matcher(field).matches();
  }

  /**
   * Whether one field parts the first rows.
   *
   * @param labels what the field holds in each row
   * @param isText false if those are numbers, which may as well be readings
   * @param times each row's; empty if there are none
   * @param values each row's reading
   */
  public static boolean parts(
      String field, List<String> labels, boolean isText, List<?> times, double[] values) {
    int rows = labels.size();
    long distinct = labels.stream().distinct().count();
    if (distinct < 2) {
      return false;
    }
    boolean recur = 2 * distinct <= rows;
    boolean oncePerTime =
        !times.isEmpty()
            && times.stream().distinct().count() <= SHARED_TIMES * rows
            && IntStream.range(0, rows)
                    .mapToObj(i -> List.of(labels.get(i), times.get(i)))
                    .distinct()
                    .count()
                >= NEARLY_ALL * rows;
    boolean named = isSensorName(field);
    if (!recur) {
      // An id may be the message's own.
      return named && isText && oncePerTime && !field.equalsIgnoreCase("id");
    }
    if (named && (isText || oncePerTime || field.matches("(?i).*id"))) {
      return true;
    }
    return (isText || named)
        ? oncePerTime || takeTurnsApart(labels, values)
        : oncePerTime && takeTurnsApart(labels, values);
  }

  /** Whether the labels take turns, and each has values of its own. A state changes seldom. */
  private static boolean takeTurnsApart(List<String> labels, double[] values) {
    Map<String, Double> latest = new HashMap<>();
    double ownSteps = 0;
    double rowSteps = 0;
    int turns = 0;
    for (int i = 0; i < values.length; i++) {
      Double before = latest.put(labels.get(i), values[i]);
      turns += i > 0 && !labels.get(i).equals(labels.get(i - 1)) ? 1 : 0;
      if (before != null && !Double.isNaN(before + values[i] + values[i - 1])) {
        ownSteps += Math.abs(values[i] - before);
        rowSteps += Math.abs(values[i] - values[i - 1]);
      }
    }
    // A field that fixes the value exactly is a copy of it, not a sensor's name.
    return 2 * turns > values.length && ownSteps > 0 && ownSteps < APART * rowSteps;
  }
}
