package io.tapline.format.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.config.InputSettings;
import org.jspecify.annotations.Nullable;

/** A field that a setting names. Dots lead into objects, and numbers between them into arrays. */
public final class FieldPath {
  private static final int MAX_INDEX_DIGITS = 6;

  public final String label;
  public final byte[] utf8;

  private final MemberName whole;
  private final MemberName head;
  private final int index;
  private final @Nullable FieldPath tail;

  public FieldPath(String path) {
    int dot = path.indexOf('.');
    String first = dot < 0 ? path : path.substring(0, dot);
    label = path;
    utf8 = path.getBytes(UTF_8);
    whole = new MemberName(path);
    head = new MemberName(first);
    index = first.matches("\\d{1," + MAX_INDEX_DIGITS + "}") ? Integer.parseInt(first) : -1;
    tail = dot < 0 ? null : new FieldPath(path.substring(dot + 1));
  }

  public static FieldPath[] of(InputSettings.Fields fields) {
    return fields.names().stream().map(FieldPath::new).toArray(FieldPath[]::new);
  }

  /**
   * The field's node, or {@link RecordTree#NONE}. A name that itself has the dots in it comes
   * first.
   */
  public int in(RecordTree tree, int container) {
    int found = tree.member(container, whole);
    return found != RecordTree.NONE || (tail == null && index < 0)
        ? found
        : descend(tree, container);
  }

  private int descend(RecordTree tree, int container) {
    int inner =
        tree.kind(container) == RecordTree.ARRAY
            ? element(tree, container)
            : tree.member(container, head);
    return tail == null ? inner : tail.in(tree, inner);
  }

  private int element(RecordTree tree, int array) {
    int end = tree.after(array);
    int node = array + 1;
    for (int i = 0; i < index && node < end; i++) {
      node = tree.after(node);
    }
    return index >= 0 && node < end ? node : RecordTree.NONE;
  }
}
