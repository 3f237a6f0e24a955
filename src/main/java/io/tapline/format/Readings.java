package io.tapline.format;

import io.tapline.channel.Block;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Sample;
import io.tapline.config.InputSettings;
import io.tapline.filter.Shape;

/** Makes a sample or a block from a value in a {@link Tree} and the {@code x} beside it. */
final class Readings {
  private static final Name RATE = new Name("rate");

  private final Tree tree;
  private final Usable usable;
  private final Blocks blocks;
  private final NumberScanner numbers = new NumberScanner();
  private final Field[] xFields;
  private final boolean xIsList;
  private final boolean xIsOptional;

  /** The nodes of the current record's {@link #xFields}. */
  private final int[] xNodes;

  private boolean hasX;

  Readings(Tree tree, InputSettings settings, Usable usable, Blocks blocks) {
    this.tree = tree;
    this.usable = usable;
    this.blocks = blocks;
    this.xFields = Field.of(settings.x());
    this.xIsList = settings.x().isList();
    this.xIsOptional = settings.x().isDefault();
    this.xNodes = new int[xFields.length];
  }

  /** Finds the x for the readings that follow, in an object or else in a second one. */
  void findX(int object, int otherwise) {
    for (int i = 0; i < xNodes.length; i++) {
      xNodes[i] = xFields[i].in(tree, object, otherwise);
    }
    hasX = !xIsOptional || tree.kind(xNodes[0]) != Tree.NULL;
  }

  /** As {@link #findX}, for a record in which a field called x is a reading like any other. */
  void findNamedX(int object, int otherwise) {
    hasX = false;
    if (!xIsOptional) {
      findX(object, otherwise);
    }
  }

  boolean isX(int node) {
    for (int i = 0; hasX && i < xNodes.length; i++) {
      if (xNodes[i] == node) {
        return true;
      }
    }
    return false;
  }

  /** Gives the reading at a node, which is a member of the object. */
  void give(String channel, long time, int node, int object, Envelope envelope) throws Fault {
    if (tree.kind(node) == Tree.ARRAY) {
      blocks.give(block(channel, time, node, object, envelope.origin), envelope);
    } else {
      envelope.give(sample(channel, time, node, number(node), envelope.origin));
    }
  }

  /** The sample with a value that was worked out from a node. */
  Sample sample(String channel, long time, int node, double value, Origin origin) throws Fault {
    if (!usable.test(value)) {
      throw Usable.fault(Reason.BAD_VALUE, "the value", channel, tree.describe(node), value);
    }
    if (!hasX) {
      return new Sample(channel, time, value, Shape.OWN_PAST, Sample.NO_X, origin);
    }
    boolean isVector = !xIsList && tree.kind(xNodes[0]) == Tree.ARRAY;
    double[] x = isVector ? vector(xNodes[0], channel) : namedX(channel);
    Shape shape = isVector || xIsList ? Shape.regressors(x.length) : Shape.REFERENCE;
    return new Sample(channel, time, value, shape, x, origin);
  }

  /** A number, a boolean, or either of them as text; NaN for anything else. */
  double number(int node) {
    return tree.kind(node) == Tree.TEXT
        ? numbers.parse(tree.bytes(), tree.from(node), tree.to(node))
        : tree.number(node);
  }

  private double[] vector(int array, String channel) throws Fault {
    checkedWidth(tree.after(array) - array - 1);
    double[] x = tree.numbersIn(array);
    for (int i = usable.firstFailure(x, 0, x.length); i < x.length; i++) {
      // An entry that is not one node long ends this loop.
      int entry = array + 1 + i;
      x[i] = number(entry);
      if (!usable.test(x[i])) {
        throw Usable.fault(Reason.BAD_X, "x[" + i + "]", channel, tree.describe(entry), x[i]);
      }
    }
    return x;
  }

  private double[] namedX(String channel) throws Fault {
    double[] x = new double[checkedWidth(xNodes.length)];
    for (int i = 0; i < x.length; i++) {
      x[i] = number(xNodes[i]);
      if (!usable.test(x[i])) {
        String what = "the field " + Fault.excerpt(xFields[i].label);
        throw Usable.fault(Reason.BAD_X, what, channel, tree.describe(xNodes[i]), x[i]);
      }
    }
    return x;
  }

  private Block block(String channel, long time, int array, int object, Origin origin)
      throws Fault {
    double[] values = new double[tree.count(array)];
    if (values.length == 0) {
      throw new Fault(Reason.NO_VALUE, "the block of " + Fault.excerpt(channel) + " is empty");
    }
    copy(array, values, 0, 1);
    int rateNode = tree.member(object, RATE);
    double rate = tree.kind(rateNode) == Tree.NULL ? 0 : Blocks.checkedRate(number(rateNode));
    Shape shape = hasX ? blockShape(values.length) : Shape.OWN_PAST;
    double[] x = hasX ? blockX(shape, values.length) : Sample.NO_X;
    return new Block(channel, time, rate, values, shape, x, Block.Encoding.JSON, origin);
  }

  /** Checks every length before anything is allocated for x. */
  private Shape blockShape(int samples) throws Fault {
    for (int node : xNodes) {
      requireArray(node, samples, "x must have one entry for each of the block's samples: ");
    }
    int first = xNodes[0] + 1;
    if (xIsList) {
      return Shape.regressors(checkedWidth(xNodes.length));
    }
    if (tree.kind(first) != Tree.ARRAY) {
      return Shape.REFERENCE;
    }
    int width = checkedWidth(tree.count(first));
    for (int end = tree.after(xNodes[0]), row = first; row < end; row = tree.after(row)) {
      requireArray(row, width, "each entry of a block's x must be as long as the first: ");
    }
    return Shape.regressors(width);
  }

  private double[] blockX(Shape shape, int samples) {
    double[] x = new double[samples * shape.width()];
    if (xIsList || shape.kind() == Shape.Kind.REFERENCE) {
      for (int i = 0; i < xNodes.length; i++) {
        copy(xNodes[i], x, i, xNodes.length);
      }
    } else {
      for (int i = 0, row = xNodes[0] + 1; i < samples; i++, row = tree.after(row)) {
        copy(row, x, i * shape.width(), 1);
      }
    }
    return x;
  }

  private void copy(int array, double[] into, int from, int stride) {
    int at = from;
    for (int end = tree.after(array), node = array + 1; node < end; node = tree.after(node)) {
      into[at] = number(node);
      at += stride;
    }
  }

  private void requireArray(int node, int length, String rule) throws Fault {
    boolean isArray = tree.kind(node) == Tree.ARRAY;
    if (!isArray || tree.count(node) != length) {
      String found = isArray ? "" + tree.count(node) : tree.describe(node);
      throw new Fault(Reason.BAD_X, rule + length + ", not " + found);
    }
  }

  private static int checkedWidth(int width) throws Fault {
    if (width > Shape.MAX_REGRESSORS) {
      throw Limits.tooManyRegressors();
    }
    return width;
  }
}
