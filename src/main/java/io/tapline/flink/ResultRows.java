package io.tapline.flink;

import io.tapline.channel.Alarm;
import io.tapline.channel.Forecast;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Timed;
import io.tapline.config.ResultField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the SQL function: a result's fields, the cause of a reject, a forecast and an alarm.
 */
final class ResultRows {
  private static final List<ResultField> FIELDS = List.of(ResultField.values());

  /** Queries may take columns by their place, so it stays after the event. */
  private static final int REJECT = FIELDS.indexOf(ResultField.EVENT) + 1;

  private static final int FORECAST = FIELDS.size() + 1;
  private static final int EPISODE = FORECAST + 1;

  private ResultRows() {}

  static DataType type() {
    List<DataTypes.Field> columns = new ArrayList<>();
    for (ResultField field : FIELDS) {
      DataType type =
          switch (field.notation) {
            case INTEGER -> DataTypes.BIGINT();
            case NUMBER, ROUNDED -> DataTypes.DOUBLE();
            case FLAG -> DataTypes.BOOLEAN();
            case TEXT -> DataTypes.STRING();
          };
      columns.add(DataTypes.FIELD(field.label(), type));
    }
    columns.add(REJECT, DataTypes.FIELD("reject", DataTypes.STRING()));
    DataType numbers = DataTypes.ARRAY(DataTypes.DOUBLE());
    columns.add(
        DataTypes.FIELD(
            "forecast",
            DataTypes.ROW(
                DataTypes.FIELD("step", DataTypes.DOUBLE()),
                DataTypes.FIELD("forecast", numbers),
                DataTypes.FIELD("lower", numbers),
                DataTypes.FIELD("upper", numbers))));
    columns.add(
        DataTypes.FIELD(
            "episode",
            DataTypes.ROW(
                DataTypes.FIELD("id", DataTypes.STRING()),
                DataTypes.FIELD("state", DataTypes.STRING()),
                DataTypes.FIELD("reason", DataTypes.STRING()),
                DataTypes.FIELD("severity", DataTypes.DOUBLE()),
                DataTypes.FIELD("accepted", DataTypes.BOOLEAN()))));
    return DataTypes.ROW(columns);
  }

  /** The row for what a sample of that time gave. With no silences, that is one alarm at most. */
  static Row of(long time, Output output, @Nullable Forecast forecast, List<Alarm> alarms) {
    Row row = new Row(EPISODE + 1);
    if (output instanceof Reject reject) {
      row.setField(FIELDS.indexOf(ResultField.TS), orNull(time));
      row.setField(REJECT, reject.reason().code() + ": " + reject.message());
    } else {
      for (int i = 0; i < FIELDS.size(); i++) {
        row.setField(i < REJECT ? i : i + 1, valueOf(FIELDS.get(i), (Result) output));
      }
    }
    if (forecast != null) {
      row.setField(
          FORECAST,
          Row.of(
              orNull(forecast.step()),
              boxed(forecast.values()),
              boxed(forecast.lower()),
              boxed(forecast.upper())));
    }
    for (Alarm alarm : alarms) {
      String state = alarm.state().label();
      row.setField(
          EPISODE,
          Row.of(alarm.id(), state, alarm.reason().label(), alarm.severity(), alarm.accepted()));
    }
    return row;
  }

  private static @Nullable Object valueOf(ResultField field, Result result) {
    return switch (field.notation) {
      case INTEGER -> orNull(field.integer(result));
      case NUMBER, ROUNDED -> orNull(field.number(result));
      case FLAG -> field.integer(result) == 1;
      case TEXT -> field.text(result);
    };
  }

  private static @Nullable Long orNull(long integer) {
    return integer == Timed.NO_TIME ? null : integer;
  }

  private static @Nullable Double orNull(double number) {
    return Double.isNaN(number) ? null : number;
  }

  private static Double[] boxed(double[] numbers) {
    return Arrays.stream(numbers).boxed().toArray(Double[]::new);
  }
}
