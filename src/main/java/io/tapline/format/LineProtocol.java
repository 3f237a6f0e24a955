package io.tapline.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tapline.channel.Reject.Reason;
import java.util.Arrays;

/**
 * Parses a line of InfluxDB's line protocol, {@code name,tag=a field=1,other=2i 1767225600}, into
 * the {@link Tree} that Telegraf's JSON for the same metric gives.
 */
final class LineProtocol {
  /** The members' names, which stand before the line in the tree's bytes. */
  private static final String MEMBERS = "name" + "tags" + "fields" + "ts";

  private static final int TAGS_AT = MEMBERS.indexOf("tags");
  private static final int FIELDS_AT = MEMBERS.indexOf("fields");
  private static final int TIME_AT = MEMBERS.indexOf("ts");

  /** Stands after the line, so that no loop needs to count. */
  private static final byte END = '\n';

  private final Tree tree;
  private final NumberScanner numbers = new NumberScanner();
  private byte[] bytes = MEMBERS.getBytes(US_ASCII);
  private int at;
  private int to;

  LineProtocol(Tree tree) {
    this.tree = tree;
  }

  /** Parses a line that holds no line break and neither starts nor ends with a space. */
  void parse(byte[] line, int from, int end) throws Fault {
    load(line, from, end);
    int metric = tree.open(Tree.OBJECT);
    tree.name(metric, text(), 0, TAGS_AT);
    tree.name(metric, tags(), TAGS_AT, FIELDS_AT);
    tree.name(metric, fields(), FIELDS_AT, TIME_AT);
    if (at < to) {
      int start = Ascii.skipSpace(bytes, at, to);
      if (start == at || numbers.scan(bytes, start, to) != to) {
        throw expected("a comma, or a space and a timestamp");
      }
      tree.name(
          metric, tree.add(Tree.NUMBER, start, to, numbers.value()), TIME_AT, MEMBERS.length());
    }
    tree.close(metric);
  }

  /** Copies the line, since escapes are removed in place. */
  private void load(byte[] line, int from, int end) {
    at = MEMBERS.length();
    to = at + end - from;
    if (bytes.length <= to) {
      bytes = Arrays.copyOf(bytes, to + 1);
    }
    System.arraycopy(line, from, bytes, at, end - from);
    bytes[to] = END;
    tree.clear();
    tree.setBytes(bytes);
  }

  private int tags() throws Fault {
    int tags = tree.open(Tree.OBJECT);
    while (skip(',')) {
      int key = at;
      int keyEnd = key();
      tree.name(tags, text(), key, keyEnd);
    }
    tree.close(tags);
    return tags;
  }

  private int fields() throws Fault {
    int fields = tree.open(Tree.OBJECT);
    at = Ascii.skipSpace(bytes, at, to);
    do {
      int key = at;
      int keyEnd = key();
      tree.name(fields, bytes[at] == '"' ? quoted() : number(), key, keyEnd);
    } while (skip(','));
    tree.close(fields);
    return fields;
  }

  private int key() throws Fault {
    int end = word(true);
    if (!skip('=')) {
      throw expected("name=value");
    }
    return end;
  }

  private int text() throws Fault {
    int from = at;
    return tree.add(Tree.TEXT, from, word(false), Double.NaN);
  }

  /** Passes over a name or a tag's value, and returns where it ends without its escapes. */
  private int word(boolean isKey) throws Fault {
    int from = at;
    int read = from;
    int end = from;
    for (byte c = bytes[read]; !endsWord(c) && !(isKey && c == '='); c = bytes[++read]) {
      if (c == '\\' && isEscapable(bytes[read + 1])) {
        c = bytes[++read];
      }
      bytes[end++] = c;
    }
    at = read;
    if (end == from) {
      throw expected("a name");
    }
    return end;
  }

  private int quoted() throws Fault {
    int from = ++at;
    while (at < to && bytes[at] != '"') {
      at += bytes[at] == '\\' ? 2 : 1;
    }
    if (at >= to) {
      throw expected("a closing quote");
    }
    return tree.add(Tree.TEXT, from, at++, Double.NaN);
  }

  /** What is not a number becomes NaN, so that only its own field is rejected. */
  private int number() throws Fault {
    int from = at;
    int end = numbers.scan(bytes, from, to);
    if (end > 0) {
      at = end + (bytes[end] == 'i' || bytes[end] == 'u' ? 1 : 0);
      if (endsWord(bytes[at])) {
        return tree.add(Tree.NUMBER, from, end, numbers.value());
      }
    }
    while (!endsWord(bytes[at])) {
      at++;
    }
    int letter = at == from + 1 ? bytes[from] | 0x20 : 0;
    double truth = letter == 't' ? 1 : letter == 'f' ? 0 : numbers.parse(bytes, from, at);
    return tree.add(Tree.NUMBER, from, at, truth);
  }

  private static boolean endsWord(byte c) {
    return c <= ',' && (c == ',' || c == ' ' || c == END);
  }

  private static boolean isEscapable(byte c) {
    return c == ',' || c == ' ' || c == '=' || c == '\\';
  }

  private boolean skip(char c) {
    boolean found = bytes[at] == c;
    at += found ? 1 : 0;
    return found;
  }

  private Fault expected(String what) {
    int column = Math.min(at, to) - MEMBERS.length() + 1;
    return new Fault(
        Reason.MALFORMED, "the line is not line protocol: " + what + " is due at byte " + column);
  }
}
