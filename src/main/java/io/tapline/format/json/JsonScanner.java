package io.tapline.format.json;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings.Format;
import io.tapline.format.Ascii;
import io.tapline.format.BadRecord;
import io.tapline.format.Limits;
import io.tapline.format.NumberScanner;
import io.tapline.format.WrongFormatHint;
import io.tapline.format.tree.RecordTree;
import java.util.HexFormat;
import java.util.List;

/**
 * Tapline's one JSON parser, which allocates nothing. Setting up a library's for a small record
 * costs more than everything else done to it. Beyond JSON it takes numbers as C reads them, and
 * nan, inf, true, false, on, off and null in any letter case. Texts stay bytes, which are checked
 * only if they are used.
 */
public final class JsonScanner {
  private static final int FAILED = -1;
  private static final List<String> NOT_FINITE = List.of("nan", "inf", "infinity");
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";

  private final RecordTree tree;
  private final NumberScanner numbers = new NumberScanner();
  private byte[] bytes = {};
  private int to;

  /** A copy of a record that has escapes, which are removed in place. */
  private byte[] copy = {};

  private boolean needsCopy;

  /** Where the latest string ends once its escapes are removed. */
  private int textEnd;

  /** Where the latest token starts, for a message. */
  private int reached;

  public JsonScanner(RecordTree tree) {
    this.tree = tree;
  }

  /** The same for bytes that may be empty, or have spaces around them. */
  public void parseText(byte[] record, int from, int end) throws BadRecord {
    int start = Ascii.textStart(record, from, end);
    if (start == end) {
      throw cutOff();
    }
    parse(record, start, Ascii.trimSpace(record, start + 1, end));
  }

  /** Fills the tree with one value, or several objects or arrays. */
  public void parse(byte[] record, int from, int end) throws BadRecord {
    needsCopy = false;
    if (parseRoots(record, from, end)) {
      return;
    }
    if (needsCopy) {
      copy = copy.length < end - from ? new byte[end - from] : copy;
      System.arraycopy(record, from, copy, 0, end - from);
      if (parseRoots(copy, 0, end - from)) {
        return;
      }
    }
    if (record[from] != '{' && record[from] != '[' && record[from] != '"') {
      throw WrongFormatHint.fault(record, from, end, Format.JSON);
    }
    throw new BadRecord(
        Reason.MALFORMED,
        "the record is not valid JSON at byte " + (reached - (needsCopy ? 0 : from) + 1));
  }

  private boolean parseRoots(byte[] source, int from, int end) throws BadRecord {
    bytes = source;
    to = end;
    tree.clear();
    tree.setBytes(source);
    int at = from;
    do {
      int root = tree.size();
      at = value(at, 0);
      if (at == FAILED) {
        return false;
      }
      at = Ascii.skipSpace(bytes, at, to);
      if (!tree.isContainer(root) && (at < to || root != RecordTree.ROOT)) {
        return false;
      }
    } while (at < to);
    return true;
  }

  // Each of these takes the index where its part may start, and returns the index after it.

  private int value(int from, int depth) throws BadRecord {
    int at = next(from);
    byte first = bytes[at];
    if (first == '"') {
      int end = closingQuote(at);
      tree.add(RecordTree.TEXT, at + 1, textEnd, Double.NaN);
      return end == FAILED ? FAILED : end + 1;
    }
    if (first == '{' || first == '[') {
      return container(at, depth + 1);
    }
    int end = numbers.scan(bytes, at, to);
    if (end < 0) {
      return word(at);
    }
    tree.add(RecordTree.NUMBER, at, end, numbers.value());
    return end;
  }

  private int container(int from, int depth) throws BadRecord {
    if (depth > Limits.NESTING) {
      throw Limits.tooDeep();
    }
    boolean isObject = bytes[from] == '{';
    int container = tree.open(isObject ? RecordTree.OBJECT : RecordTree.ARRAY);
    int closer = isObject ? '}' : ']';
    int at = next(from + 1);
    if (bytes[at] != closer) {
      at = isObject ? members(container, at, depth) : elements(at, depth);
    }
    tree.close(container);
    return at != FAILED && bytes[at] == closer ? at + 1 : FAILED;
  }

  private int members(int object, int from, int depth) throws BadRecord {
    for (int at = from; ; at = next(at + 1)) {
      int name = at + 1;
      int quote = bytes[at] == '"' ? closingQuote(at) : FAILED;
      if (quote == FAILED) {
        return FAILED;
      }
      int nameEnd = textEnd;
      int member = tree.size();
      at = next(quote + 1);
      at = bytes[at] == ':' ? value(at + 1, depth) : FAILED;
      if (at == FAILED) {
        return FAILED;
      }
      tree.name(object, member, name, nameEnd);
      at = next(at);
      if (bytes[at] != ',') {
        return at;
      }
    }
  }

  private int elements(int from, int depth) throws BadRecord {
    for (int at = from; ; at = next(at + 1)) {
      int end = numbers.scan(bytes, at, to);
      if (end >= 0) {
        tree.add(RecordTree.NUMBER, at, end, numbers.value());
      } else if ((end = value(at, depth)) == FAILED) {
        return FAILED;
      }
      at = next(end);
      if (bytes[at] != ',') {
        return at;
      }
    }
  }

  /** A literal, or what printf and Python write for a number that is not finite. */
  private int word(int from) throws BadRecord {
    int letters = from + (bytes[from] == '-' || bytes[from] == '+' ? 1 : 0);
    int end = letters;
    while (end < to && Ascii.isLetter(bytes[end])) {
      end++;
    }
    for (String name : NOT_FINITE) {
      if (Ascii.isWord(bytes, letters, end, name)) {
        tree.add(RecordTree.NUMBER, from, end, Double.NaN);
        return end;
      }
    }
    boolean isNull = Ascii.isWord(bytes, from, end, "null");
    double truth = isNull ? Double.NaN : numbers.parse(bytes, from, end);
    tree.add(isNull ? RecordTree.NULL : RecordTree.BOOLEAN, from, end, truth);
    return isNull || !Double.isNaN(truth) ? end : FAILED;
  }

  /** Gives the index of the closing quote, and sets {@link #textEnd}. */
  @SuppressWarnings("ReferenceEquality") // Only the copy itself may be written to.
  private int closingQuote(int opening) throws BadRecord {
    int at = Ascii.plainTextEnd(bytes, opening + 1, to);
    textEnd = at;
    while (at < to && bytes[at] == '\\') {
      needsCopy = true;
      int rest = bytes == copy ? unescape(at + 1) : FAILED;
      if (rest == FAILED) {
        return FAILED;
      }
      at = Ascii.plainTextEnd(bytes, rest, to);
      System.arraycopy(bytes, rest, bytes, textEnd, at - rest);
      textEnd += at - rest;
    }
    if (at == to) {
      throw cutOff();
    }
    return bytes[at] == '"' ? at : FAILED;
  }

  /** Writes what the escape after a backslash stands for at {@link #textEnd}. */
  private int unescape(int from) throws BadRecord {
    if (from == to) {
      throw cutOff();
    }
    int simple = ESCAPES.indexOf(bytes[from]);
    if (simple >= 0) {
      bytes[textEnd++] = (byte) ESCAPED.charAt(simple);
      return from + 1;
    }
    int code = codeUnit(from);
    int end = from + 5;
    if (code < 0) {
      return FAILED;
    }
    int low = end < to && bytes[end] == '\\' ? codeUnit(end + 1) : -1;
    if (low >= 0 && Character.isSurrogatePair((char) code, (char) low)) {
      code = Character.toCodePoint((char) code, (char) low);
      end += 6;
    }
    // Half a pair becomes bytes that are not UTF-8, so no channel can have it in its name.
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[textEnd++] = (byte) (more == 0 ? code : (0xFF80 >> more) | (code >> (6 * more)));
    while (more-- > 0) {
      bytes[textEnd++] = (byte) (0x80 | ((code >> (6 * more)) & 0x3F));
    }
    return end;
  }

  /** The number in a "u" and four hexadecimal digits; negative if they are not there. */
  private int codeUnit(int from) {
    int code = from + 5 <= to && bytes[from] == 'u' ? 0 : -1;
    for (int i = from + 1; code >= 0 && i < from + 5; i++) {
      code = HexFormat.isHexDigit(bytes[i]) ? 16 * code + HexFormat.fromHexDigit(bytes[i]) : -1;
    }
    return code;
  }

  /** The index of the next character that is not a space, of which there has to be one. */
  private int next(int from) throws BadRecord {
    reached = from;
    if (from < to && bytes[from] > ' ') {
      return from;
    }
    int at = Ascii.skipSpace(bytes, from, to);
    if (at >= to) {
      throw cutOff();
    }
    return at;
  }

  private static BadRecord cutOff() {
    return new BadRecord(Reason.MALFORMED, "the record's JSON is cut off");
  }
}
