package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.config.InputSettings;
import org.jspecify.annotations.Nullable;

/** A field that a setting names. Dots lead into objects, and numbers between them into arrays. */
final class Field {
  private static final int MAX_INDEX_DIGITS = 6;

  final String label;
  final byte[] utf8;

  private final Name whole;
  private final Name head;
  private final int index;
  private final @Nullable Field tail;

  Field(String path) {
    int dot = path.indexOf('.');
    String first = dot < 0 ? path : path.substring(0, dot);
    label = path;
    utf8 = path.getBytes(UTF_8);
    whole = new Name(path);
    head = new Name(first);
    index = first.matches("\\d{1," + MAX_INDEX_DIGITS + "}") ? Integer.parseInt(first) : -1;
    tail = dot < 0 ? null : new Field(path.substring(dot + 1));
  }

  static Field[] of(InputSettings.Fields fields) {
    return fields.names().stream().map(Field::new).toArray(Field[]::new);
  }

  /** The field's node, or {@link Tree#NONE}. A name that itself has the dots in it comes first. */
  int in(Tree tree, int container) {
    int found = tree.member(container, whole);
    return found != Tree.NONE || (tail == null && index < 0) ? found : descend(tree, container);
  }

  /** As {@link #in(Tree, int)}, looking in a second container if the first lacks the field. */
  int in(Tree tree, int container, int otherwise) {
    int found = in(tree, container);
    return found != Tree.NONE || otherwise == Tree.NONE ? found : in(tree, otherwise);
  }

  private int descend(Tree tree, int container) {
    int inner =
        tree.kind(container) == Tree.ARRAY
            ? element(tree, container)
            : tree.member(container, head);
    return tail == null ? inner : tail.in(tree, inner);
  }

  private int element(Tree tree, int array) {
    int end = tree.after(array);
    int node = array + 1;
    for (int i = 0; i < index && node < end; i++) {
      node = tree.after(node);
    }
    return index >= 0 && node < end ? node : Tree.NONE;
  }
}
