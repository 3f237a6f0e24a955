package io.tapline.format.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.tapline.format.BadRecord;
import io.tapline.format.Limits;
import java.util.Arrays;

/** Fills a {@link RecordTree} from a binary notation. Each method gives the node that it adds. */
public final class TreeWriter {
  private static final int LONG_DIGITS = 20;

  /** Names are written for every member, so a tree's text may be far longer than its record. */
  private static final int MAX_BYTES = 4 * Limits.RECORD_BYTES;

  public final RecordTree tree;

  private byte[] bytes = new byte[1024];
  private int size;
  private int depth;

  public TreeWriter(RecordTree tree) {
    this.tree = tree;
  }

  /** Starts a record. */
  public void clear() {
    size = 0;
    depth = 0;
    tree.clear();
    tree.setBytes(bytes);
  }

  /** An array or an object, whose members are the nodes added until it is closed. */
  public int open(int kind) throws BadRecord {
    if (++depth > Limits.NESTING) {
      throw Limits.tooDeep();
    }
    return tree.open(kind);
  }

  public int close(int container) {
    depth--;
    tree.close(container);
    return container;
  }

  /** Names a member of an object. */
  public void name(int object, int member, String name) throws BadRecord {
    name(object, member, name.getBytes(UTF_8));
  }

  public void name(int object, int member, byte[] utf8) throws BadRecord {
    int from = append(utf8);
    tree.name(object, member, from, size);
  }

  public int nothing() throws BadRecord {
    return tree.add(RecordTree.NULL, 0, 0, Double.NaN);
  }

  public int number(double number) throws BadRecord {
    return tree.add(RecordTree.NUMBER, 0, 0, number);
  }

  /** Keeps its digits, since a double cannot hold every id or count of nanoseconds. */
  public int integer(long number) throws BadRecord {
    int from = reserve(LONG_DIGITS);
    size = NumberOutput.outputLong(number, bytes, from);
    return tree.add(RecordTree.NUMBER, from, size, (double) number);
  }

  public int unsigned(long number) throws BadRecord {
    if (number >= 0) {
      return integer(number);
    }
    String digits = Long.toUnsignedString(number);
    return scalar(RecordTree.NUMBER, digits.getBytes(UTF_8), Double.parseDouble(digits));
  }

  public int flag(boolean truth) throws BadRecord {
    return scalar(RecordTree.BOOLEAN, Boolean.toString(truth).getBytes(UTF_8), truth ? 1 : 0);
  }

  public int time(LogicalTime unit, long count) throws BadRecord {
    return tree.add(unit.kind, 0, 0, unit.millis(count));
  }

  public int text(String text) throws BadRecord {
    return text(text.getBytes(UTF_8));
  }

  public int text(byte[] utf8) throws BadRecord {
    return scalar(RecordTree.TEXT, utf8, Double.NaN);
  }

  private int scalar(int kind, byte[] text, double number) throws BadRecord {
    int from = append(text);
    return tree.add(kind, from, size, number);
  }

  private int append(byte[] text) throws BadRecord {
    int from = reserve(text.length);
    System.arraycopy(text, 0, bytes, from, text.length);
    size += text.length;
    return from;
  }

  private int reserve(int count) throws BadRecord {
    if (count > bytes.length - size) {
      if (count > MAX_BYTES - size) {
        throw Limits.recordTooLarge();
      }
      bytes = Arrays.copyOf(bytes, Math.max(size + count, 2 * bytes.length));
      tree.setBytes(bytes);
    }
    return size;
  }
}
