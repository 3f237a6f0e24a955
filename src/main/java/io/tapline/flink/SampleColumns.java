package io.tapline.flink;

import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import java.lang.reflect.Array;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.functions.TableSemantics;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows as samples. The partition columns, joined with "/", name the channel. */
final class SampleColumns {
  private final int[] channel;
  private final int value;
  private final int time;
  private final int x;
  private final int forecast;

  SampleColumns(TableSemantics table) {
    List<String> names = DataType.getFieldNames(table.dataType());
    channel = table.partitionByColumns();
    value = indexOf("value", names);
    time = indexOf("ts", names);
    x = indexOf("x", names);
    forecast = indexOf("forecast", names);
    if (value < 0) {
      throw new ValidationException("tapline needs a column named `value`; the table has " + names);
    }
  }

  Sample read(Row row) {
    StringJoiner name = new StringJoiner("/");
    for (int column : channel) {
      name.add(String.valueOf(row.getField(column)));
    }
    Sample sample =
        Sample.of(name.toString(), millis(field(row, time)), number("value", field(row, value)));
    Object inputs = field(row, x);
    if (inputs == null) {
      return sample;
    }
    if (!inputs.getClass().isArray()) {
      return sample.withReference(number("x", inputs));
    }
    double[] regressors = new double[Array.getLength(inputs)];
    for (int i = 0; i < regressors.length; i++) {
      regressors[i] = number("x", Array.get(inputs, i));
    }
    return sample.withRegressors(regressors);
  }

  /** Whether the row asks for a forecast after its result. */
  boolean asksForForecast(Row row) {
    return Boolean.TRUE.equals(field(row, forecast));
  }

  private static int indexOf(String name, List<String> names) {
    return names.stream().filter(name::equalsIgnoreCase).findFirst().map(names::indexOf).orElse(-1);
  }

  private static @Nullable Object field(Row row, int column) {
    return column < 0 ? null : row.getField(column);
  }

  /** NULL becomes NaN, which the channel rejects. */
  private static double number(String column, @Nullable Object field) {
    if (field == null) {
      return Double.NaN;
    }
    if (field instanceof Number number) {
      return number.doubleValue();
    }
    throw new ValidationException(
        "tapline needs numbers in the column `" + column + "`; CAST it AS DOUBLE");
  }

  private static long millis(@Nullable Object field) {
    if (field == null) {
      return Timed.NO_TIME;
    }
    if (field instanceof Number number) {
      return number.longValue();
    }
    if (field instanceof Instant instant) {
      return instant.toEpochMilli();
    }
    if (field instanceof LocalDateTime local) {
      return local.toInstant(ZoneOffset.UTC).toEpochMilli();
    }
    throw new ValidationException(
        "tapline needs a timestamp or epoch milliseconds in the column `ts`");
  }
}
