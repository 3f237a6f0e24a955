package io.tapline.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.config.InputSettings;
import io.tapline.filter.Shape;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns records into samples, blocks, controls and rejects. Each thread needs its own. */
public final class RecordDecoder {
  private final ObjectMapper mapper = new ObjectMapper();
  private final InputSettings settings;

  public RecordDecoder(InputSettings settings) {
    this.settings = settings;
  }

  /** Decodes one record. Whatever its bytes, this gives at least one input and never throws. */
  public void decode(
      byte @Nullable [] key,
      byte @Nullable [] value,
      long recordTime,
      Origin origin,
      Consumer<Input> out) {
    JsonNode root;
    try {
      root = mapper.readTree(value == null ? new byte[0] : value);
    } catch (IOException e) {
      out.accept(new Reject(Reject.Reason.MALFORMED, "the record is not JSON", origin, ""));
      return;
    }
    JsonNode reading = root.path(settings.value().names().get(0));
    if (!reading.isNumber()) {
      out.accept(new Reject(Reject.Reason.NO_VALUE, "the record has no value", origin, ""));
      return;
    }
    JsonNode given = root.path("x");
    double[] x = given.isNumber() ? new double[] {given.asDouble()} : new double[given.size()];
    for (int i = 0; i < given.size(); i++) {
      x[i] = given.path(i).asDouble();
    }
    out.accept(
        new Sample(
            root.path("channel").asText("value"),
            root.path("ts").asLong(recordTime),
            reading.asDouble(),
            given.isNumber() ? Shape.REFERENCE : Shape.regressors(x.length),
            x,
            origin));
  }
}
