package io.tapline.format.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.channel.Alarm;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Origin;
import io.tapline.channel.Output;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.episode.Episode.Change;
import io.tapline.episode.Symptom;
import io.tapline.filter.Shape;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads results, alarms and forecasts back from Kafka. A number that was not written is NaN. */
public final class OutputDecoder {
  static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build());

  private OutputDecoder() {}

  /** What a record holds, in any of the job's notations; nothing if the job did not write it. */
  public static List<Output> decode(byte @Nullable [] key, byte @Nullable [] value) {
    if (key == null || value == null) {
      return List.of();
    }
    String name = new String(key, UTF_8);
    try {
      return switch (value[0]) {
        case '{' -> List.of(decode(name, JSON.readTree(value)));
        case 'T' -> List.of(BinaryResultEncoder.decode(name, value));
        default ->
            LineFields.read(new String(value, UTF_8)).stream()
                .map(fields -> decode(name, fields))
                .toList();
      };
    } catch (IOException | RuntimeException _) {
      return List.of();
    }
  }

  private static Output decode(String name, JsonNode json) {
    long n = json.required("n").asLong();
    long time = json.path("ts").asLong(Timed.NO_TIME);
    double severity = number(json, "severity");
    boolean alarm = json.path("alarm").asBoolean();
    Map<String, String> tags = entries(json.path("tags"), JsonNode::asText);
    if (json.has("state")) {
      return new Alarm(
          name,
          json.has("group"),
          json.required("id").asText(),
          constant(Change.class, json.path("state")),
          n,
          time,
          constant(Symptom.class, json.path("reason")),
          severity,
          json.path("accepted").asBoolean(),
          number(json, "value"),
          number(json, "expected"),
          entries(json.path("blame"), JsonNode::asDouble),
          tags);
    }
    if (json.has("forecast")) {
      return new Forecast(
          name,
          n,
          time,
          number(json, "step"),
          numbers(json, "forecast"),
          numbers(json, "lower"),
          numbers(json, "upper"),
          tags);
    }
    if (json.has("group")) {
      return new GroupResult(name, n, time, severity, alarm, tags);
    }
    Event event = json.has("event") ? constant(Event.class, json.path("event")) : Event.NONE;
    if (json.path("residual").isArray()) {
      double[] residuals = numbers(json, "residual");
      int[] alarms = json.path("alarms").valueStream().mapToInt(JsonNode::asInt).toArray();
      Block block = blockOf(name, time, json.path("rate").asDouble(), residuals.length);
      return new BlockResult(block, n, residuals, number(json, "mse"), alarms, event, severity);
    }
    return new Result(
        name,
        n,
        time,
        number(json, "value"),
        number(json, "prediction"),
        number(json, "residual"),
        number(json, "mse"),
        number(json, "score"),
        alarm,
        event,
        number(json, "lower"),
        number(json, "upper"),
        severity,
        tags);
  }

  /** A block's result does not repeat its values. */
  static Block blockOf(String name, long time, double rate, int length) {
    double[] unknown = new double[length];
    Arrays.fill(unknown, Double.NaN);
    return new Block(
        name, time, rate, unknown, Shape.OWN_PAST, Sample.NO_X, Block.Encoding.JSON, Origin.NONE);
  }

  private static double number(JsonNode json, String field) {
    return json.path(field).asDouble(Double.NaN);
  }

  private static double[] numbers(JsonNode json, String field) {
    return json.path(field)
        .valueStream()
        .mapToDouble(number -> number.asDouble(Double.NaN))
        .toArray();
  }

  private static <T> Map<String, T> entries(JsonNode object, Function<JsonNode, T> value) {
    if (object.isEmpty()) {
      return Map.of();
    }
    Map<String, T> entries = new LinkedHashMap<>();
    object.forEachEntry((key, node) -> entries.put(key, value.apply(node)));
    return Collections.unmodifiableMap(entries);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, JsonNode label) {
    return Enum.valueOf(type, label.asText().toUpperCase(Locale.ROOT));
  }
}
