package io.tapline.format.json;

import io.tapline.config.InputSettings.Format;
import io.tapline.format.Ascii;
import io.tapline.format.BadRecord;
import io.tapline.format.Decoder;
import io.tapline.format.RecordContext;
import io.tapline.format.WrongFormatHint;
import io.tapline.format.shape.Shapes;
import io.tapline.format.tree.RecordTree;
import java.util.Arrays;

/** Parses a JSON record, and has its shapes read. */
public final class JsonDecoder implements Decoder {
  private final Shapes shapes;
  private final RecordTree tree;
  private final JsonScanner scanner;

  public JsonDecoder(Shapes shapes) {
    this.shapes = shapes;
    tree = shapes.tree;
    scanner = new JsonScanner(tree);
  }

  @Override
  public void decode(byte[] bytes, int from, int to, RecordContext context) throws BadRecord {
    int start = Ascii.textStart(bytes, from, to);
    if (start == to) {
      return;
    }
    scanner.parse(bytes, start, Ascii.trimSpace(bytes, start + 1, to));
    int inner = shapes.payload(RecordTree.ROOT);
    if (tree.kind(inner) == RecordTree.TEXT
        && opensJson(inner)
        && tree.after(RecordTree.ROOT) == tree.size()) {
      // Connect's MQTT sources, and producers that serialize twice, send JSON inside a string.
      byte[] json = Arrays.copyOfRange(tree.bytes(), tree.from(inner), tree.to(inner));
      scanner.parse(json, 0, json.length);
    }
    shapes.read(context);
  }

  /** For what another format does not know: a control, which is always JSON, or else a reject. */
  public Decoder controlsBeside(Format format) {
    return (bytes, from, to, context) -> {
      int start = Ascii.textStart(bytes, from, to);
      if (start == to) {
        return;
      }
      int end = Ascii.trimSpace(bytes, start + 1, to);
      if (bytes[start] == '{') {
        scanner.parse(bytes, start, end);
        if (shapes.readControl(context)) {
          return;
        }
      }
      throw WrongFormatHint.fault(bytes, start, end, format);
    };
  }

  /** Whether an array that starts with this JSON is a SenML pack. */
  public boolean startsPack(byte[] json) {
    try {
      scanner.parse(json, 0, json.length);
      return shapes.startsPack(RecordTree.ROOT);
    } catch (BadRecord _) {
      return false;
    }
  }

  private boolean opensJson(int text) {
    int first = tree.from(text) < tree.to(text) ? tree.bytes()[tree.from(text)] : 0;
    return first == '{' || first == '[';
  }
}
