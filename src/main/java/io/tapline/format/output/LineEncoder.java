package io.tapline.format.output;

import static io.tapline.format.output.TextBuffer.literal;

import io.tapline.channel.Alarm;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Timed;
import io.tapline.config.ResultField;
import io.tapline.format.RecentMap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Writes results, forecasts and alarms as InfluxDB's line protocol: a line for each point. */
final class LineEncoder {
  private static final byte[] RESULT = literal("tapline");
  private static final byte[] GROUP_RESULT = literal("tapline_group");
  private static final byte[] FORECAST = literal("tapline_forecast");
  private static final byte[] ALARM = literal("tapline_alarm");
  private static final byte[] CHANNEL = literal(",channel=");
  private static final byte[] GROUP = literal(",group=");
  private static final byte[] N = literal(" n=");
  private static final byte[] TRUE = literal("true");
  private static final byte[] FALSE = literal("false");

  private static final long NANOS_A_MILLI = 1_000_000;
  private static final long MAX_MILLIS = Long.MAX_VALUE / NANOS_A_MILLI - 1;
  private static final int MAX_REMEMBERED = 100_000;

  private final TextBuffer out;
  private final ResultField[] fields;
  private final byte[][] labels;

  /** The latest time of each channel that has been written lately. */
  private final Map<String, long[]> latest = new RecentMap<>(MAX_REMEMBERED);

  private final Map<String, long[]> latestOfGroups = new RecentMap<>(MAX_REMEMBERED);

  LineEncoder(List<ResultField> wanted, TextBuffer out) {
    this.out = out;
    fields =
        wanted.stream()
            .filter(field -> field.compareTo(ResultField.TS) > 0)
            .toArray(ResultField[]::new);
    labels = Arrays.stream(fields).map(field -> label(field.label())).toArray(byte[][]::new);
  }

  void append(Output output) {
    switch (output) {
      case Result result -> write(result);
      case BlockResult result -> write(result);
      case GroupResult result -> write(result);
      case Forecast forecast -> write(forecast);
      case Alarm alarm -> write(alarm);
      case Reject _ -> throw new IllegalArgumentException("a reject is no point");
    }
  }

  private void write(Result result) {
    begin(RESULT, CHANNEL, result.channel(), result.tags()).raw(N).integer(result.n()).raw('i');
    for (int i = 0; i < fields.length; i++) {
      ResultField field = fields[i];
      switch (field.notation) {
        case NUMBER -> number(labels[i], field.number(result));
        case ROUNDED -> rounded(labels[i], field.number(result));
        case FLAG, INTEGER -> out.raw(labels[i]).raw(field.integer(result) == 1 ? TRUE : FALSE);
        case TEXT -> {
          String text = field.text(result);
          if (text != null) {
            string(labels[i], text);
          }
        }
      }
    }
    end(result.time(), offset(latest, result.channel(), result.time(), result.n()));
  }

  /** What holds for the whole block goes with its first or its last sample. */
  private void write(BlockResult result) {
    double[] values = result.block().values();
    for (int i = 0; i < values.length; i++) {
      boolean last = i == values.length - 1;
      write(
          new Result(
              result.block().channel(),
              result.n() + i,
              result.block().timeOf(i),
              values[i],
              values[i] - result.residuals()[i],
              result.residuals()[i],
              last ? result.mse() : Double.NaN,
              Double.NaN,
              Arrays.binarySearch(result.alarms(), i) >= 0,
              i == 0 ? result.event() : Event.NONE,
              Double.NaN,
              Double.NaN,
              last ? result.severity() : Double.NaN,
              result.tags()));
    }
  }

  private void write(GroupResult result) {
    begin(GROUP_RESULT, GROUP, result.group(), result.tags()).raw(N).integer(result.n()).raw('i');
    rounded(label("severity"), result.severity());
    out.raw(label("alarm")).raw(result.alarm() ? TRUE : FALSE);
    end(result.time(), offset(latestOfGroups, result.group(), result.time(), result.n()));
  }

  /** Each step is a point at its own time, so a later forecast replaces an earlier one. */
  private void write(Forecast forecast) {
    for (int i = 0; i < forecast.values().length; i++) {
      begin(FORECAST, CHANNEL, forecast.channel(), forecast.tags())
          .raw(N)
          .integer(forecast.n())
          .raw('i');
      out.raw(label("ahead")).integer(i + 1L).raw('i');
      number(label("forecast"), forecast.values()[i]);
      number(label("lower"), forecast.lower()[i]);
      number(label("upper"), forecast.upper()[i]);
      boolean timed = forecast.time() != Timed.NO_TIME && !Double.isNaN(forecast.step());
      end(timed ? forecast.time() + Math.round((i + 1) * forecast.step()) : Timed.NO_TIME, 0);
    }
  }

  /** Its state is a tag too, so that records of one time do not replace each other. */
  private void write(Alarm alarm) {
    begin(ALARM, alarm.ofGroup() ? GROUP : CHANNEL, alarm.channel(), alarm.tags());
    out.raw(label("episode"));
    name(alarm.state().label());
    out.raw(N).integer(alarm.n()).raw('i');
    string(label("id"), alarm.id());
    string(label("state"), alarm.state().label());
    string(label("reason"), alarm.reason().label());
    rounded(label("severity"), alarm.severity());
    if (alarm.accepted()) {
      out.raw(label("accepted")).raw(TRUE);
    }
    number(label("value"), alarm.value());
    number(label("expected"), alarm.expected());
    if (!alarm.blame().isEmpty()) {
      // Not as fields' names, in which InfluxDB cannot take every character.
      Map.Entry<String, Double> worst = alarm.blame().entrySet().iterator().next();
      string(label("culprit"), worst.getKey());
      rounded(label("share"), worst.getValue());
      string(label("blame"), JsonEncoder.shares(alarm.blame(), new TextBuffer()).toString());
    }
    end(alarm.time(), 0);
  }

  private TextBuffer begin(byte[] measurement, byte[] kind, String name, Map<String, String> tags) {
    (out.isEmpty() ? out : out.raw('\n')).raw(measurement).raw(kind);
    name(name);
    if (!tags.isEmpty()) {
      tags.forEach((key, text) -> {
        out.raw(',');
        name(key);
        out.raw('=');
        name(text);
      });
    }
    return out;
  }

  /** A database keeps one point for each time, so those of one millisecond are set apart by n. */
  private static long offset(Map<String, long[]> latest, String name, long time, long n) {
    long[] last = latest.computeIfAbsent(name, _ -> new long[] {Long.MIN_VALUE});
    boolean mayRepeat = time == last[0];
    last[0] = time;
    return mayRepeat ? 1 + n % (NANOS_A_MILLI - 1) : 0;
  }

  /** A time that nanoseconds cannot count is kept as a field. */
  private void end(long time, long nanos) {
    if (time == Timed.NO_TIME) {
      return;
    }
    if (Math.abs(time) > MAX_MILLIS) {
      out.raw(label("ts")).integer(time).raw('i');
    } else {
      out.raw(' ').integer(time * NANOS_A_MILLI + nanos);
    }
  }

  private void number(byte[] label, double number) {
    if (Double.isFinite(number)) {
      out.raw(label).number(number);
    }
  }

  private void rounded(byte[] label, double number) {
    if (Double.isFinite(number)) {
      out.raw(label).rounded(number);
    }
  }

  private void string(byte[] label, String text) {
    String escaped =
        text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r");
    out.raw(label).raw('"').raw(literal(escaped)).raw('"');
  }

  /**
   * A tag's name or text. Line protocol has no way to write a line break in one, or to end it with
   * a backslash: the first is spelled out, and the second gets a space after it.
   */
  private void name(String text) {
    int plain = 0;
    while (plain < text.length() && isPlain(text.charAt(plain))) {
      out.raw(text.charAt(plain++));
    }
    if (plain == text.length()) {
      return;
    }
    StringBuilder rest = new StringBuilder();
    for (int i = plain; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case ',', '=', ' ' -> rest.append('\\').append(c);
        case '\n' -> rest.append("\\n");
        case '\r' -> rest.append("\\r");
        case '\t' -> rest.append("\\t");
        case '\f' -> rest.append("\\f");
        case 0 -> rest.append("\\0");
        default -> rest.append(c);
      }
    }
    out.raw(literal(rest.append(text.endsWith("\\") ? "\\ " : "").toString()));
  }

  private static boolean isPlain(char c) {
    return c > ' ' && c <= '~' && c != ',' && c != '=' && c != '\\';
  }

  private static byte[] label(String field) {
    return literal("," + field + "=");
  }
}
