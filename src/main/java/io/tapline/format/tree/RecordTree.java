package io.tapline.format.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.Limits;
import java.util.Arrays;

/**
 * One parsed record, in arrays that are reused for the next. A node is an index. Nodes lie in the
 * order of the text, each container before its members; names and texts are ranges of UTF-8 bytes.
 */
public final class RecordTree {
  /** The node that is not there. Its kind is {@link #NULL}, and it has no members. */
  public static final int NONE = 0;

  /** The first top-level value. Any others follow it. */
  public static final int ROOT = 1;

  public static final int NULL = 0;
  public static final int NUMBER = 1;
  public static final int BOOLEAN = 2;
  public static final int TEXT = 3;

  /** Epoch milliseconds, as a schema has said. */
  public static final int TIME = 4;

  /** The same by the wall clock of {@code input.time-zone}. */
  public static final int LOCAL_TIME = 5;

  public static final int ARRAY = 6;
  public static final int OBJECT = 7;

  private static final int KIND = 0;
  private static final int NAME_FROM = 1;
  private static final int NAME_TO = 2;
  private static final int FROM = 3;
  private static final int TO = 4;
  private static final int SLOTS = 5;

  // A container has no text. It keeps its members' Name.bit()s, and the node after its last member.
  private static final int NAME_BITS = FROM;
  private static final int AFTER = TO;

  private double[] numbers = new double[64];
  private int[] slots = new int[numbers.length * SLOTS];
  private byte[] bytes = {};
  private int size = ROOT;

  public void clear() {
    size = ROOT;
  }

  /** Sets the bytes that the nodes' ranges refer to. */
  public void setBytes(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Appends a node. A container's members are the nodes added until it is {@link #close}d. */
  public int add(int kind, int from, int to, double number) throws BadRecord {
    if (size == numbers.length) {
      grow();
    }
    int at = size * SLOTS;
    slots[at + KIND] = kind;
    slots[at + FROM] = from;
    slots[at + TO] = to;
    numbers[size] = number;
    return size++;
  }

  public int open(int kind) throws BadRecord {
    return add(kind, 0, 0, Double.NaN);
  }

  public void close(int container) {
    slots[container * SLOTS + AFTER] = size;
  }

  /** Names a member of an object. */
  public void name(int object, int member, int from, int to) {
    slots[member * SLOTS + NAME_FROM] = from;
    slots[member * SLOTS + NAME_TO] = to;
    slots[object * SLOTS + NAME_BITS] |= MemberName.bit(bytes, from, to);
  }

  /** Makes a scalar a number or a time that has no text. */
  public void rewrite(int scalar, int kind, double number) {
    slots[scalar * SLOTS + KIND] = kind;
    slots[scalar * SLOTS + TO] = from(scalar);
    numbers[scalar] = number;
  }

  /** Makes an object count as a number too, as Debezium's decimals do. */
  public void standFor(int object, double number) {
    numbers[object] = number;
  }

  /** The node that will be added next. */
  public int size() {
    return size;
  }

  public int kind(int node) {
    return slots[node * SLOTS + KIND];
  }

  public boolean isContainer(int node) {
    return kind(node) >= ARRAY;
  }

  /** The node after this one and all inside it. Members run from {@code node + 1} up to there. */
  public int after(int node) {
    return isContainer(node) ? slots[node * SLOTS + AFTER] : node + 1;
  }

  public int count(int container) {
    int count = 0;
    for (int end = after(container), node = container + 1; node < end; node = after(node)) {
      count++;
    }
    return count;
  }

  /** The last member with exactly this name, else the first in another letter case, else NONE. */
  public int member(int object, MemberName name) {
    boolean mayHave = kind(object) == OBJECT && (slots[object * SLOTS + NAME_BITS] & name.bit) != 0;
    return mayHave ? search(object, name) : NONE;
  }

  private int search(int object, MemberName name) {
    int found = NONE;
    for (int end = after(object), node = object + 1; node < end; node = after(node)) {
      int match = name.match(bytes, nameFrom(node), nameTo(node));
      if (match == MemberName.EXACT || (match == MemberName.OTHER_CASE && found == NONE)) {
        found = node;
      }
    }
    return found;
  }

  /** A number's value, 1 or 0 for a boolean, and NaN for anything else. */
  public double number(int node) {
    return node == NONE ? Double.NaN : numbers[node];
  }

  public byte[] bytes() {
    return bytes;
  }

  public int from(int scalar) {
    return slots[scalar * SLOTS + FROM];
  }

  public int to(int scalar) {
    return slots[scalar * SLOTS + TO];
  }

  public int nameFrom(int member) {
    return slots[member * SLOTS + NAME_FROM];
  }

  public int nameTo(int member) {
    return slots[member * SLOTS + NAME_TO];
  }

  /** Adds a scalar's text to a channel's name. */
  public ChannelNameBuilder addText(int scalar, ChannelNameBuilder name) throws BadRecord {
    return isUnwritten(scalar)
        ? name.add(text(scalar).getBytes(UTF_8))
        : name.add(bytes, from(scalar), to(scalar));
  }

  /** Adds a member's name to a channel's name. */
  public ChannelNameBuilder addName(int member, ChannelNameBuilder name) throws BadRecord {
    return name.add(bytes, nameFrom(member), nameTo(member));
  }

  /** Whether it is a number that did not come as text. */
  public boolean isUnwritten(int scalar) {
    return from(scalar) == to(scalar) && kind(scalar) != TEXT && kind(scalar) != NULL;
  }

  /** Whether a node is absent, null or empty text. */
  public boolean isBlank(int node) {
    return kind(node) == NULL || (kind(node) == TEXT && from(node) == to(node));
  }

  public String text(int scalar) {
    if (isUnwritten(scalar)) {
      double number = numbers[scalar];
      return number == (long) number ? Long.toString((long) number) : Double.toString(number);
    }
    return new String(bytes, from(scalar), to(scalar) - from(scalar), UTF_8);
  }

  public String nameText(int member) {
    return new String(bytes, nameFrom(member), nameTo(member) - nameFrom(member), UTF_8);
  }

  /** The node in a few words, for a message. */
  public String describe(int node) {
    return switch (kind(node)) {
      case NULL -> node == NONE ? "absent" : "null";
      case ARRAY -> "an array";
      case OBJECT -> "an object";
      default -> Reject.excerpt(text(node));
    };
  }

  private void grow() throws BadRecord {
    if (size > Limits.VALUES) {
      throw Limits.tooManyValues();
    }
    numbers = Arrays.copyOf(numbers, Math.min(2 * size, Limits.VALUES + ROOT));
    slots = Arrays.copyOf(slots, numbers.length * SLOTS);
  }
}
