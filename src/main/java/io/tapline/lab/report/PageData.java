package io.tapline.lab.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tapline.channel.Channel;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Event;
import io.tapline.lab.report.ThinnedSeries.Column;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The JSON that the page's script draws. */
record PageData(Map<String, Trace> traces, Map<String, Channel> channels, long rejects) {
  /** A page with more would be too large for a browser. */
  static final int MAX_CHANNELS = 20_000;

  /** A series' usual spread is cut into this many steps: finer than any screen. */
  private static final double STEPS_IN_SPREAD = 1000;

  /** Keeps a huge spike's count of steps exact in JavaScript. */
  private static final double MAX_STEPS = 1e14;

  private static final int SPREAD_PROBES = 64;

  void write(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeNumberField("channelCount", traces.size());
    json.writeNumberField("samples", traces.values().stream().mapToLong(t -> t.samples).sum());
    json.writeNumberField("alarms", traces.values().stream().mapToLong(t -> t.alarms).sum());
    json.writeNumberField("rejects", rejects);
    json.writeArrayFieldStart("channels");
    for (Map.Entry<String, Trace> entry : drawn()) {
      json.writeStartObject();
      json.writeStringField("name", entry.getKey());
      writeTotals(json, entry.getValue());
      writePlots(json, entry.getValue());
      Optional<ChannelSummary> summary =
          Optional.ofNullable(channels.get(entry.getKey())).flatMap(ChannelSummary::of);
      if (summary.isPresent()) {
        json.writeStringField("rule", summary.get().filter().rule().label());
        json.writeStringField("fitWarning", summary.get().fitWarning().orElse(""));
        writeSeries(json, "weights", summary.get().weights());
      }
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private List<Map.Entry<String, Trace>> drawn() {
    if (traces.size() <= MAX_CHANNELS) {
      return List.copyOf(traces.entrySet());
    }
    return traces.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().alarms))
        .limit(MAX_CHANNELS)
        .toList();
  }

  private static void writeTotals(JsonGenerator json, Trace trace) throws IOException {
    json.writeStringField("note", trace.note);
    json.writeNumberField("firstN", trace.firstN);
    json.writeNumberField("samples", trace.samples);
    json.writeNumberField("alarms", trace.alarms);
    if (Double.isFinite(trace.mse())) {
      json.writeNumberField("mse", trace.mse());
      json.writeNumberField("lastValueMse", trace.lastValueMse());
    }
    json.writeObjectFieldStart("events");
    for (Map.Entry<Event, Long> event : trace.events.entrySet()) {
      json.writeNumberField(event.getKey().label(), event.getValue());
    }
    json.writeEndObject();
  }

  private static void writePlots(JsonGenerator json, Trace trace) throws IOException {
    ThinnedSeries thinned = trace.thinned;
    json.writeNumberField("span", thinned.span());
    writeBand(json, "value", thinned, Column.VALUE_HIGH, Column.VALUE_LOW);
    writeBand(json, "prediction", thinned, Column.PREDICTION_HIGH, Column.PREDICTION_LOW);
    writeRange(json, "range", thinned.column(Column.RANGE_HIGH), thinned.column(Column.RANGE_LOW));
    writeBand(json, "residual", thinned, Column.RESIDUAL_HIGH, Column.RESIDUAL_LOW);
    double[] mse = thinned.column(Column.MSE_HIGH);
    Arrays.setAll(mse, i -> Math.log10(mse[i]));
    writeSeries(json, "logMse", mse);
    writeSteps(json, "time", thinned.column(Column.TIME_LOW), 1);
    writeSeries(json, "latestValues", trace.latestValues());
    writeSeries(json, "latestPredictions", trace.latestPredictions());
    writeRange(json, "latestRange", trace.latestUpper(), trace.latestLower());
    double[] alarm = thinned.column(Column.ALARM);
    int[] alarmed = IntStream.range(0, alarm.length).filter(i -> alarm[i] > 0).toArray();
    json.writeFieldName("alarmedStretches");
    json.writeArray(alarmed, 0, alarmed.length);
  }

  private static void writeBand(
      JsonGenerator json, String name, ThinnedSeries thinned, Column high, Column low)
      throws IOException {
    json.writeObjectFieldStart(name);
    writeSeries(json, "high", thinned.column(high));
    if (thinned.span() > 1) {
      writeSeries(json, "low", thinned.column(low));
    }
    json.writeEndObject();
  }

  /** Blocks have none. */
  private static void writeRange(JsonGenerator json, String name, double[] high, double[] low)
      throws IOException {
    if (Arrays.stream(high).anyMatch(Double::isFinite)) {
      json.writeObjectFieldStart(name);
      writeSeries(json, "high", high);
      writeSeries(json, "low", low);
      json.writeEndObject();
    }
  }

  /** The step comes from the usual spread, so the detail beside a huge spike is kept. */
  private static void writeSeries(JsonGenerator json, String name, double[] numbers)
      throws IOException {
    double[] probes = new double[Math.min(numbers.length, SPREAD_PROBES)];
    int count = 0;
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < numbers.length; i++) {
      if (Double.isFinite(numbers[i])) {
        low = Math.min(low, numbers[i]);
        high = Math.max(high, numbers[i]);
        if (i * probes.length >= count * numbers.length) {
          probes[count++] = numbers[i];
        }
      }
    }
    double step = 1;
    if (high > low) {
      Arrays.sort(probes, 0, count);
      double spread = probes[count - 1 - count / 8] - probes[count / 8];
      step = (spread > 0 ? spread : high - low) / STEPS_IN_SPREAD;
      step = Math.max(Math.max(step, (high - low) / MAX_STEPS), Double.MIN_VALUE);
    }
    writeSteps(json, name, numbers, step);
  }

  /** A series as its first number and then whole steps from each to the next, which are short. */
  private static void writeSteps(JsonGenerator json, String name, double[] numbers, double step)
      throws IOException {
    double start = Arrays.stream(numbers).filter(Double::isFinite).findFirst().orElse(0);
    json.writeObjectFieldStart(name);
    json.writeNumberField("start", start);
    json.writeNumberField("step", step);
    json.writeArrayFieldStart("moves");
    long previous = 0;
    for (double number : numbers) {
      if (Double.isFinite(number)) {
        long level = Math.round((number - start) / step);
        json.writeNumber(level - previous);
        previous = level;
      } else {
        json.writeNull();
      }
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
