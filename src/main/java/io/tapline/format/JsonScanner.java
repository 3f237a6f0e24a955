package io.tapline.format;

import io.tapline.channel.Reject.Reason;

/**
 * Parses the JSON that sensors send, with no allocation. Setting up Jackson for a small record
 * costs more than everything else done to it, so Jackson gets only what this declines: strings with
 * escapes, and faulty JSON.
 */
final class JsonScanner {
  private static final int DECLINED = -1;
  private static final Name NULL = new Name("null");
  private static final Name[] NOT_FINITE = {new Name("nan"), new Name("inf"), new Name("infinity")};

  private final Tree tree;
  private final NumberScanner numbers = new NumberScanner();
  private byte[] bytes = {};
  private int to;

  JsonScanner(Tree tree) {
    this.tree = tree;
  }

  /** Fills the tree with one value, or several objects or arrays; false if it declines. */
  boolean parse(byte[] bytes, int from, int to) throws Fault {
    this.bytes = bytes;
    this.to = to;
    tree.clear();
    tree.setBytes(bytes);
    int at = from;
    do {
      int root = tree.size();
      at = value(at, 0);
      if (at == DECLINED) {
        return false;
      }
      at = Ascii.skipSpace(bytes, at, to);
      if (!tree.isContainer(root) && (at < to || root != Tree.ROOT)) {
        return false;
      }
    } while (at < to);
    return true;
  }

  // Each of these takes the index where its part may start, and returns the index after it.

  private int value(int from, int depth) throws Fault {
    int at = next(from);
    byte first = bytes[at];
    if (first == '"') {
      int end = closingQuote(at);
      tree.add(Tree.TEXT, at + 1, end, Double.NaN);
      return end == DECLINED ? DECLINED : end + 1;
    }
    if (first == '{' || first == '[') {
      return container(at, depth + 1);
    }
    int end = numbers.scan(bytes, at, to);
    if (end < 0) {
      return word(at);
    }
    tree.add(Tree.NUMBER, at, end, numbers.value());
    return end;
  }

  private int container(int from, int depth) throws Fault {
    if (depth > Limits.NESTING) {
      throw Limits.tooDeep();
    }
    boolean isObject = bytes[from] == '{';
    int container = tree.open(isObject ? Tree.OBJECT : Tree.ARRAY);
    int closer = isObject ? '}' : ']';
    int at = next(from + 1);
    if (bytes[at] != closer) {
      at = isObject ? members(container, at, depth) : elements(at, depth);
    }
    tree.close(container);
    return at != DECLINED && bytes[at] == closer ? at + 1 : DECLINED;
  }

  private int members(int object, int from, int depth) throws Fault {
    for (int at = from; ; at = next(at + 1)) {
      int name = at + 1;
      int nameEnd = bytes[at] == '"' ? closingQuote(at) : DECLINED;
      if (nameEnd == DECLINED) {
        return DECLINED;
      }
      int member = tree.size();
      at = next(nameEnd + 1);
      at = bytes[at] == ':' ? value(at + 1, depth) : DECLINED;
      if (at == DECLINED) {
        return DECLINED;
      }
      tree.name(object, member, name, nameEnd);
      at = next(at);
      if (bytes[at] != ',') {
        return at;
      }
    }
  }

  private int elements(int from, int depth) throws Fault {
    for (int at = from; ; at = next(at + 1)) {
      int end = numbers.scan(bytes, at, to);
      if (end >= 0) {
        tree.add(Tree.NUMBER, at, end, numbers.value());
      } else if ((end = value(at, depth)) == DECLINED) {
        return DECLINED;
      }
      at = next(end);
      if (bytes[at] != ',') {
        return at;
      }
    }
  }

  /** A literal, or what printf and Python write for a number that is not finite. */
  private int word(int from) throws Fault {
    int letters = from + (bytes[from] == '-' || bytes[from] == '+' ? 1 : 0);
    int end = letters;
    while (end < to && Ascii.isLetter(bytes[end])) {
      end++;
    }
    for (Name name : NOT_FINITE) {
      if (name.match(bytes, letters, end) != Name.DIFFERENT) {
        tree.add(Tree.NUMBER, from, end, Double.NaN);
        return end;
      }
    }
    double truth = numbers.parse(bytes, from, end);
    boolean isNull = NULL.match(bytes, from, end) != Name.DIFFERENT;
    tree.add(isNull ? Tree.NULL : Tree.BOOLEAN, from, end, truth);
    return isNull || !Double.isNaN(truth) ? end : DECLINED;
  }

  private int closingQuote(int opening) throws Fault {
    int end = Ascii.plainTextEnd(bytes, opening + 1, to);
    if (end == to) {
      throw cutOff();
    }
    return bytes[end] == '"' ? end : DECLINED;
  }

  /** The index of the next character that is not a space, of which there has to be one. */
  private int next(int from) throws Fault {
    if (from < to && bytes[from] > ' ') {
      return from;
    }
    int at = Ascii.skipSpace(bytes, from, to);
    if (at >= to) {
      throw cutOff();
    }
    return at;
  }

  private static Fault cutOff() {
    return new Fault(Reason.MALFORMED, "the record's JSON is cut off");
  }
}
