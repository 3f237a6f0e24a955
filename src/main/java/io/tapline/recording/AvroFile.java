package io.tapline.recording;

import io.tapline.channel.Input;
import io.tapline.config.InputSettings;
import io.tapline.format.Advice;
import io.tapline.format.BadRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.schema.AvroSchema;
import io.tapline.format.shape.Shapes;
import io.tapline.format.time.TimeParser;
import io.tapline.format.tree.TreeWriter;
import io.tapline.recording.source.UnreadableFileException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;

/** An Avro container file. Its records count as lines. */
final class AvroFile implements DatumReader<TreeWriter> {
  private AvroSchema schema = new AvroSchema(Schema.create(Schema.Type.NULL));

  private AvroFile() {}

  static void read(
      InputStream in, InputSettings settings, Consumer<Input> out, Consumer<String> advice)
      throws IOException {
    Shapes shapes = new Shapes(settings, TimeParser.Numbers.MILLIS, new Advice(advice));
    TreeWriter tree = new TreeWriter(shapes.tree);
    long count = 0;
    try (DataFileStream<TreeWriter> records = new DataFileStream<>(in, new AvroFile())) {
      while (records.hasNext()) {
        records.next(tree);
        RecordContext context = RecordContext.ofLine(++count, out);
        try {
          shapes.read(context);
        } catch (BadRecord fault) {
          context.reject(fault);
        }
      }
    } catch (AvroRuntimeException | IOException e) {
      throw new UnreadableFileException(
          "its Avro is cut off or damaged after record %d: %s".formatted(count, e.getMessage()));
    } catch (NoClassDefFoundError _) {
      throw new UnreadableFileException("its Avro is packed with xz; use another codec");
    }
  }

  @Override
  public void setSchema(Schema written) {
    schema = new AvroSchema(written);
  }

  @Override
  public TreeWriter read(TreeWriter tree, Decoder in) throws IOException {
    try {
      schema.read(in, tree);
      return tree;
    } catch (BadRecord fault) {
      throw new IOException(fault.getMessage(), fault);
    }
  }
}
