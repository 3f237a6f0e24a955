package io.tapline.format.shape;

import io.tapline.channel.Block;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Sample;
import io.tapline.channel.SampleAssembler;
import io.tapline.config.InputSettings;
import io.tapline.filter.Shape;
import io.tapline.format.Advice;
import io.tapline.format.BadRecord;
import io.tapline.format.Limits;
import io.tapline.format.NumberScanner;
import io.tapline.format.QualityRule;
import io.tapline.format.RecordContext;
import io.tapline.format.time.TimeParser;
import io.tapline.format.tree.FieldPath;
import io.tapline.format.tree.MemberName;
import io.tapline.format.tree.RecordTree;

/** Makes a sample or a block from a value in a {@link RecordTree} and the {@code x} beside it. */
final class ValueFields implements SampleAssembler.Wording {
  private static final MemberName RATE = new MemberName("rate");

  /** An array so short, with no rate, is more likely phases or axes than a block. */
  private static final int FEW = 6;

  private final RecordTree tree;
  private final Scope scope;
  private final Advice advice;
  private final FieldPath qualityField;
  private final QualityRule quality;
  private final boolean qualityIsChosen;
  private final SampleAssembler assembler;
  private final NumberScanner numbers = new NumberScanner();
  private final FieldPath[] xFields;
  private final String firstValueField;
  private final boolean xIsList;
  private final boolean xIsOptional;

  /** The nodes of the current record's {@link #xFields}. */
  private final int[] xNodes;

  /** The first {@link #inputCount} are the nodes that the current value is predicted from. */
  private final int[] inputs = new int[Shape.MAX_REGRESSORS];

  private int qualityNode;
  private boolean distrusted;
  private boolean hasX;
  private int valueNode;
  private int inputCount;

  ValueFields(RecordTree tree, Scope scope, InputSettings settings, Advice advice) {
    this.tree = tree;
    this.scope = scope;
    this.advice = advice;
    this.qualityField = new FieldPath(settings.quality().field());
    this.quality = new QualityRule(settings.quality());
    this.qualityIsChosen = !settings.quality().good().isEmpty();
    this.assembler = new SampleAssembler(settings.missing());
    this.xFields = FieldPath.of(settings.x());
    this.firstValueField = settings.value().names().getFirst();
    this.xIsList = settings.x().isList();
    this.xIsOptional = settings.x().isDefault();
    this.xNodes = new int[xFields.length];
  }

  /**
   * Finds the x and the quality of the readings that follow.
   *
   * @param xIsAReading whether a field called x is no input unless a setting says so
   */
  void find(int object, boolean xIsAReading) {
    distrusted = isDistrusted(object);
    hasX = false;
    if (!xIsAReading || !xIsOptional) {
      for (int i = 0; i < xNodes.length; i++) {
        xNodes[i] = scope.find(xFields[i], object);
      }
      hasX = !xIsOptional || tree.kind(xNodes[0]) != RecordTree.NULL;
    }
  }

  /** A reading with no quality is good, as in OPC UA. */
  boolean isDistrusted(int object) {
    qualityNode = scope.find(qualityField, object);
    return !tree.isBlank(qualityNode)
        && quality.isBad(
            tree.isContainer(qualityNode) ? "" : tree.text(qualityNode), number(qualityNode));
  }

  boolean isQuality(int node) {
    return qualityIsChosen && node == qualityNode;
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
  void give(String channel, long time, int node, int object, RecordContext context)
      throws BadRecord {
    if (tree.kind(node) == RecordTree.ARRAY && !distrusted) {
      assembler.block(block(channel, time, node, object, context.origin()), context);
    } else {
      sample(channel, time, node, number(node), context);
    }
  }

  /** Gives the sample with a value that was worked out from a node. */
  void sample(String channel, long time, int node, double value, RecordContext context)
      throws BadRecord {
    findInputs(node, /* opensVector= */ true);
    Shape shape = Shape.OWN_PAST;
    double[] x = Sample.NO_X;
    if (inputCount > 0) {
      x = new double[inputCount];
      for (int i = 0; i < x.length; i++) {
        x[i] = number(inputs[i]);
      }
      shape = isVector() || xIsList ? Shape.regressors(x.length) : Shape.REFERENCE;
    }
    if (distrusted) {
      assembler.distrust(channel, time, shape, x, tree.describe(qualityNode), context);
    } else {
      assembler.sample(channel, time, value, shape, x, this, context);
    }
  }

  /** Compares nodes and not names, since the settings can spell one field in many ways. */
  private void findInputs(int value, boolean opensVector) throws BadRecord {
    valueNode = value;
    inputCount = 0;
    if (!hasX) {
      return;
    }
    if (opensVector && isVector()) {
      int end = tree.after(xNodes[0]);
      for (int entry = xNodes[0] + 1; entry < end; entry = tree.after(entry)) {
        addInput(entry);
      }
    } else {
      for (int node : xNodes) {
        addInput(node);
      }
    }
  }

  /** Leaves out the value itself, which would predict it perfectly and tell nothing. */
  private void addInput(int node) throws BadRecord {
    if (node != valueNode) {
      checkedWidth(inputCount + 1);
      inputs[inputCount++] = node;
    }
  }

  @Override
  public String describe(int entry, double number) {
    int node = entry < 0 ? valueNode : inputs[entry];
    // An entry of a vector needs no name while its index is the one in the record.
    boolean isPlain = entry < 0 || (isVector() && node == xNodes[0] + 1 + entry);
    return (isPlain ? "" : ", the field " + Reject.excerpt(label(node)) + ",")
        + " is "
        + tree.describe(node);
  }

  /** What the settings would call the first faulty entry of x. */
  private String label(int node) {
    if (isVector()) {
      // Every entry before the first faulty one is a single node.
      return xFields[0].label + "." + (node - xNodes[0] - 1);
    }
    int field = 0;
    while (xNodes[field] != node) {
      field++;
    }
    return xFields[field].label;
  }

  private boolean isVector() {
    return !xIsList && tree.kind(xNodes[0]) == RecordTree.ARRAY;
  }

  /** A number, a boolean, or either of them as text; NaN for anything else. */
  double number(int node) {
    return tree.kind(node) == RecordTree.TEXT
        ? numbers.parse(tree.bytes(), tree.from(node), tree.to(node))
        : tree.number(node);
  }

  private Block block(String channel, long time, int array, int object, Origin origin)
      throws BadRecord {
    double[] values = new double[tree.count(array)];
    if (values.length == 0) {
      throw new BadRecord(Reason.NO_VALUE, "the block of " + Reject.excerpt(channel) + " is empty");
    }
    copy(array, values, 0, 1);
    int rateNode = tree.member(object, RATE);
    double rate =
        tree.kind(rateNode) == RecordTree.NULL ? 0 : TimeParser.checkedRate(number(rateNode));
    if (rate == 0 && values.length > 1 && values.length <= FEW && advice.isDue("block")) {
      String field = Reject.excerpt(firstValueField + ".0");
      advice.say(
          "the %d numbers of %s are read as consecutive samples; if they are phases or axes, move the field from input.value to input.each, or name entries such as %s"
              .formatted(values.length, Reject.excerpt(channel), field));
    }
    findInputs(array, /* opensVector= */ false);
    Shape shape = inputCount > 0 ? blockShape(values.length) : Shape.OWN_PAST;
    double[] x = inputCount > 0 ? blockX(shape, values.length) : Sample.NO_X;
    return new Block(channel, time, rate, values, shape, x, Block.Encoding.JSON, origin);
  }

  /** Checks every length before anything is allocated for x. */
  private Shape blockShape(int samples) throws BadRecord {
    for (int i = 0; i < inputCount; i++) {
      requireArray(inputs[i], samples, "x must have one entry for each of the block's samples: ");
    }
    int first = xNodes[0] + 1;
    if (xIsList) {
      return Shape.regressors(inputCount);
    }
    if (tree.kind(first) != RecordTree.ARRAY) {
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
      for (int i = 0; i < inputCount; i++) {
        copy(inputs[i], x, i, inputCount);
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

  private void requireArray(int node, int length, String rule) throws BadRecord {
    boolean isArray = tree.kind(node) == RecordTree.ARRAY;
    if (!isArray || tree.count(node) != length) {
      String found = isArray ? "" + tree.count(node) : tree.describe(node);
      throw new BadRecord(Reason.BAD_X, rule + length + ", not " + found);
    }
  }

  private static int checkedWidth(int width) throws BadRecord {
    if (width > Shape.MAX_REGRESSORS) {
      throw Limits.tooManyRegressors();
    }
    return width;
  }
}
