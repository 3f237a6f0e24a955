package io.tapline.format.shape;

import io.tapline.channel.Reject;
import io.tapline.format.time.TimeParser;
import io.tapline.format.tree.RecordTree;
import java.util.regex.Pattern;

/** Suggests the setting for a record in which no reading was found. */
final class ValueHint {
  private static final Pattern NO_READING =
      Pattern.compile(
          "(?i)(.*[_.])?(t|ts|id|seq|time.*|date.*|version|offset|ms|us|ns)|.*(Id|stamp)");

  private static final int MAX_DEPTH = 4;
  private static final int MAX_NAME_BYTES = 100;

  private final RecordTree tree;
  private String field = "";
  private String list = "";
  private int best;

  private ValueHint(RecordTree tree) {
    this.tree = tree;
  }

  static String of(RecordTree tree, int object) {
    ValueHint hint = new ValueHint(tree);
    hint.search(object, "", "", MAX_DEPTH);
    String advice = "set input.value to the field that holds the reading";
    if (hint.field.isEmpty()) {
      return advice;
    }
    return advice
        + ", such as "
        + Reject.excerpt(hint.field)
        + (hint.list.isEmpty() ? "" : ", and input.each to the list " + Reject.excerpt(hint.list));
  }

  private void search(int object, String inList, String prefix, int depth) {
    if (tree.kind(object) != RecordTree.OBJECT || depth == 0) {
      return;
    }
    for (int end = tree.after(object), node = object + 1; node < end; node = tree.after(node)) {
      if (tree.nameTo(node) - tree.nameFrom(node) > MAX_NAME_BYTES) {
        continue;
      }
      String path = prefix + tree.nameText(node);
      if (tree.kind(node) == RecordTree.OBJECT) {
        search(node, inList, path + ".", depth - 1);
      } else if (tree.kind(node) == RecordTree.ARRAY && tree.after(node) > node + 1) {
        search(node + 1, inList.isEmpty() ? path : inList + "." + path, "", depth - 1);
      } else if (merit(node, path) > best) {
        best = merit(node, path);
        field = path;
        list = inList;
      }
    }
  }

  /** A number with a fraction is likelier than a whole one. A change's old value is no reading. */
  private int merit(int node, String path) {
    double number = tree.number(node);
    if (tree.kind(node) != RecordTree.NUMBER
        || TimeParser.isEpochSized(number)
        || path.startsWith("before.")
        || NO_READING.matcher(tree.nameText(node)).matches()) {
      return 0;
    }
    return number == Math.rint(number) ? 1 : 2;
  }
}
