package io.tapline.format.output;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.config.OutputSettings;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns results, forecasts, alarms and rejects into bytes. It reuses a buffer, so each thread needs
 * its own.
 */
public final class OutputEncoder {
  private final TextBuffer buffer = new TextBuffer();
  private final JsonEncoder json;
  private final @Nullable LineEncoder lines;

  public OutputEncoder(OutputSettings settings) {
    json = new JsonEncoder(settings.fields(), buffer);
    lines =
        settings.notation() == OutputSettings.Notation.INFLUX
            ? new LineEncoder(settings.fields(), buffer)
            : null;
  }

  /** A user's text as a JSON string, which cannot forge a line in a log. */
  public static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  /** The value of a Kafka record. Where it would be JSON, a binary block's result is binary. */
  public byte[] encode(Output output) {
    if (lines == null
        && output instanceof BlockResult result
        && result.block().encoding() != Block.Encoding.JSON) {
      return BinaryResultEncoder.encode(result);
    }
    return toText(output).toBytes();
  }

  /** Writes text and a line break, whatever form the input had. */
  public void writeLine(Output output, OutputStream out) throws IOException {
    toText(output).raw('\n').writeTo(out);
  }

  private TextBuffer toText(Output output) {
    buffer.clear();
    if (lines == null || output instanceof Reject) {
      json.append(output);
    } else {
      lines.append(output);
    }
    return buffer;
  }
}
