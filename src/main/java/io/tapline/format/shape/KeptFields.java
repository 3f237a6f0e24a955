package io.tapline.format.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject;
import io.tapline.format.Advice;
import io.tapline.format.BadRecord;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.RecordTree;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes tags of the fields that {@code output.keep} names. */
final class KeptFields {
  private final RecordTree tree;
  private final Scope scope;
  private final Label[] labels;
  private final Advice advice;

  KeptFields(RecordTree tree, Scope scope, List<String> names, Advice advice) {
    this.tree = tree;
    this.scope = scope;
    this.labels = Label.of(names);
    this.advice = advice;
  }

  /** Tags the inputs that follow. A tag that cannot be had never costs a sample. */
  void tag(int object, RecordContext context) {
    if (labels.length == 0) {
      return;
    }
    Map<String, String> tags = new LinkedHashMap<>();
    for (Label label : labels) {
      String text = text(label, object, context);
      if (!text.isEmpty() && !Limits.isTooLongAName(text)) {
        tags.put(label.field.label, text);
      } else if (advice.isDue("keep " + label.field.label)) {
        advice.say(
            "output.keep names %s, which in some records is absent, empty, no plain value or over %d bytes"
                .formatted(Reject.excerpt(label.field.label), Limits.NAME_BYTES));
      }
    }
    context.tag(Collections.unmodifiableMap(tags));
  }

  private String text(Label label, int object, RecordContext context) {
    if (label.isField) {
      int node = scope.find(label.field, object);
      return tree.isContainer(node) || tree.isBlank(node) ? "" : tree.text(node);
    }
    try {
      return new String(label.in(context), UTF_8);
    } catch (BadRecord _) {
      return "";
    }
  }
}
