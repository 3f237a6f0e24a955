package io.tapline.format.shape;

import io.tapline.format.Limits;
import io.tapline.format.tree.FieldPath;
import io.tapline.format.tree.RecordTree;

/** The objects around the one being read, in which a field is sought if that lacks it. */
final class Scope {
  /** A metric adds a few that are not around it, such as its tags. */
  private final int[] outer = new int[Limits.NESTING + 4];

  private final RecordTree tree;
  private int depth;

  Scope(RecordTree tree) {
    this.tree = tree;
  }

  void enter(int object) {
    outer[depth++] = object;
  }

  int depth() {
    return depth;
  }

  /** Leaves all that was entered since it had this depth. */
  void leaveTo(int earlier) {
    depth = earlier;
  }

  /** The object so many steps out from the innermost, which is 0. */
  int around(int steps) {
    return outer[depth - 1 - steps];
  }

  int find(FieldPath field, int object) {
    int node = field.in(tree, object);
    for (int steps = 0; node == RecordTree.NONE && steps < depth; steps++) {
      node = field.in(tree, around(steps));
    }
    return node;
  }
}
