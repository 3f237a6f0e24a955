package io.tapline.format.sparkplug;

import com.google.protobuf.TextFormat;
import java.io.UncheckedIOException;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** Sparkplug payloads from Protobuf's text form. */
public final class Payloads {
  private Payloads() {}

  public static byte[] of(long time, String... metrics) {
    try {
      String text = "timestamp: %d metrics: [{%s}]".formatted(time, String.join("},{", metrics));
      return TextFormat.parse(text, Payload.class).toByteArray();
    } catch (TextFormat.ParseException e) {
      throw new UncheckedIOException(e);
    }
  }
}
