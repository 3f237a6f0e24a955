package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Block;
import io.tapline.channel.Control;
import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.channel.Skip;
import io.tapline.channel.Timed;
import io.tapline.config.Settings;
import io.tapline.filter.Shape;
import io.tapline.format.input.RecordDecoder;
import io.tapline.recording.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Decodes test input, and writes each input as one short line to compare. */
public final class Decoded {
  static final long RECORD_TIME = 42;

  private Decoded() {}

  public static List<Input> inputs(String key, byte[] value, String... settings) {
    return inputs(kafka(key == null ? null : key.getBytes(UTF_8), value, Map.of()), settings);
  }

  public static List<Input> inputs(KafkaRecord record, String... settings) {
    List<Input> inputs = new ArrayList<>();
    try (RecordDecoder decoder = new RecordDecoder(Settings.of(settings), _ -> {})) {
      decoder.decode(record, inputs::add);
    }
    return inputs;
  }

  public static KafkaRecord kafka(byte[] key, byte[] value, Map<String, byte[]> headers) {
    return new KafkaRecord(key, value, RECORD_TIME, new Origin("samples", 0, 7), headers::get);
  }

  /** Single quotes stand for double ones. */
  static List<String> record(String text, String... settings) {
    return keyed(null, text, settings);
  }

  static List<String> keyed(String key, String text, String... settings) {
    return lines(inputs(key, bytes(text), settings));
  }

  public static Reject reject(String text, String... settings) {
    List<Input> inputs = inputs(null, bytes(text), settings);
    assertThat(inputs).singleElement().isInstanceOf(Reject.class);
    return (Reject) inputs.get(0);
  }

  static List<Input> file(Path file, byte[] content, String... settings) throws IOException {
    Files.write(file, content);
    List<Input> inputs = new ArrayList<>();
    Recording.read(file.toString(), Settings.of(settings).input(), inputs::add);
    return inputs;
  }

  public static byte[] bytes(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  public static List<String> lines(List<Input> inputs) {
    return inputs.stream().map(Decoded::line).toList();
  }

  private static String line(Input input) {
    if (input instanceof Reject reject) {
      return "!" + reject.reason().code();
    }
    Timed timed = (Timed) input;
    String start = timed.channel() + (timed.time() == Timed.NO_TIME ? "" : "@" + timed.time());
    if (input instanceof Sample sample) {
      return start + " " + sample.value() + x(sample.shape(), sample.x());
    }
    if (input instanceof Block block) {
      return start + " " + Arrays.toString(block.values()) + x(block.shape(), block.x());
    }
    if (input instanceof Skip skip) {
      return start + " skip " + skip.reference();
    }
    return start + " " + ((Control) input).action();
  }

  private static String x(Shape shape, double[] x) {
    return switch (shape.kind()) {
      case OWN_PAST -> "";
      case REFERENCE -> " ref" + Arrays.toString(x);
      case REGRESSORS -> " x" + shape.width() + Arrays.toString(x);
    };
  }
}
