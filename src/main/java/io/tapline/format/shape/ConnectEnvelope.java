package io.tapline.format.shape;

import io.tapline.format.NumberScanner;
import io.tapline.format.tree.Decimals;
import io.tapline.format.tree.LogicalTime;
import io.tapline.format.tree.MemberName;
import io.tapline.format.tree.RecordTree;
import java.util.Arrays;
import java.util.Base64;

/** Kafka Connect's {@code {"schema":...,"payload":...}}, whose schema says how to read numbers. */
public final class ConnectEnvelope {
  private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";

  private static final MemberName SCHEMA = new MemberName("schema");
  private static final MemberName PAYLOAD = new MemberName("payload");
  private static final MemberName NAME = new MemberName("name");
  private static final MemberName FIELDS = new MemberName("fields");
  private static final MemberName FIELD = new MemberName("field");
  private static final MemberName ITEMS = new MemberName("items");
  private static final MemberName VALUES = new MemberName("values");
  private static final MemberName VALUE = new MemberName("value");
  private static final MemberName PARAMETERS = new MemberName("parameters");
  private static final MemberName SCALE = new MemberName("scale");

  private final RecordTree tree;
  private final NumberScanner numbers = new NumberScanner();

  /** Schemas and payloads are matched by search, so a hostile pair could take very long. */
  private int searchesLeft;

  public ConnectEnvelope(RecordTree tree) {
    this.tree = tree;
  }

  /** The payload of an envelope; any other node is returned as it is. */
  public int payload(int node) {
    int payload = tree.member(node, PAYLOAD);
    return payload != RecordTree.NONE && tree.member(node, SCHEMA) != RecordTree.NONE
        ? payload
        : node;
  }

  /** The same, with its decimals and times undone. */
  public int open(int node) {
    int payload = payload(node);
    if (payload != node) {
      searchesLeft = 1 << 22;
      undo(tree.member(node, SCHEMA), payload);
    }
    return payload;
  }

  private void undo(int schema, int node) {
    int named = tree.member(schema, NAME);
    String name = tree.kind(named) == RecordTree.TEXT ? tree.text(named) : "";
    LogicalTime unit = LogicalTime.named(name);
    if (unit != null && tree.kind(node) == RecordTree.NUMBER) {
      tree.rewrite(node, unit.kind, unit.millis(wholeNumber(node)));
    } else if (name.equals(DECIMAL)) {
      undoDecimal(node, tree.member(tree.member(schema, PARAMETERS), SCALE));
    } else if (name.equals(Decimals.WITH_OWN_SCALE) && tree.isContainer(node)) {
      undoDecimal(tree.member(node, VALUE), tree.member(node, SCALE));
      tree.standFor(node, tree.number(tree.member(node, VALUE)));
    } else if (tree.isContainer(node)) {
      int each = tree.member(schema, tree.kind(node) == RecordTree.ARRAY ? ITEMS : VALUES);
      int fields = tree.member(schema, FIELDS);
      for (int end = tree.after(node), inner = node + 1; inner < end; inner = tree.after(inner)) {
        int own = each == RecordTree.NONE ? schemaOf(inner, fields) : each;
        if (own != RecordTree.NONE && (searchesLeft -= tree.after(own) - own) > 0) {
          undo(own, inner);
        }
      }
    }
  }

  private int schemaOf(int member, int fields) {
    int end = tree.kind(fields) == RecordTree.ARRAY ? tree.after(fields) : 0;
    byte[] bytes = tree.bytes();
    for (int field = fields + 1; field < end && --searchesLeft > 0; field = tree.after(field)) {
      int name = tree.member(field, FIELD);
      if (tree.kind(name) == RecordTree.TEXT
          && Arrays.equals(
              bytes,
              tree.from(name),
              tree.to(name),
              bytes,
              tree.nameFrom(member),
              tree.nameTo(member))) {
        return field;
      }
    }
    return RecordTree.NONE;
  }

  /** A double is too coarse for nanoseconds. */
  private long wholeNumber(int node) {
    try {
      return Long.parseLong(tree.text(node));
    } catch (NumberFormatException _) {
      return (long) tree.number(node);
    }
  }

  /** With decimal.format=NUMERIC it is a number already. */
  private void undoDecimal(int node, int scale) {
    if (tree.kind(node) != RecordTree.TEXT) {
      return;
    }
    double places = tree.isContainer(scale) ? Double.NaN : numbers.parse(tree.text(scale), '.');
    double number;
    try {
      number = Decimals.of(Base64.getDecoder().decode(tree.text(node)), (int) places);
    } catch (IllegalArgumentException _) {
      number = Double.NaN;
    }
    tree.rewrite(node, RecordTree.NUMBER, Double.isNaN(places) ? places : number);
  }
}
