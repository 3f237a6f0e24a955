package io.tapline.format.shape;

import io.tapline.format.BadRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.FieldPath;
import java.util.List;
import java.util.Objects;

/** One entry of {@code input.channel} or {@code output.keep}: a field, or a part of the record. */
final class Label {
  private static final String HEADER = "$header.";
  private static final byte[] NOTHING = {};

  final FieldPath field;

  /** False for $topic, $key and $header.NAME. */
  final boolean isField;

  private Label(String text) {
    field = new FieldPath(text);
    isField = !text.equals("$topic") && !text.equals("$key") && !text.startsWith(HEADER);
  }

  static Label[] of(List<String> texts) {
    return texts.stream().map(Label::new).toArray(Label[]::new);
  }

  /** The text of one that is no field; empty if the record has none. */
  byte[] in(RecordContext context) throws BadRecord {
    return switch (field.label) {
      case "$topic" -> context.topic();
      case "$key" -> context.key();
      default ->
          Objects.requireNonNullElse(
              context.header(field.label.substring(HEADER.length())), NOTHING);
    };
  }
}
