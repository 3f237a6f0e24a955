package io.tapline.order;

import io.tapline.channel.Origin;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.filter.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One channel's inputs in a {@link Batch}. Samples that differ from the first only in time, value
 * and offset are packed, which fits seven times as many in the same memory.
 */
final class Gathered {
  /** A sample's value, and then how far its time and offset are from the first's, 32 bits each. */
  private static final int WIDTH = 2;

  private static final long[] NONE = {};

  private final Timed first;
  private long[] packed = NONE;
  private int used;

  /** From the first that could not be packed. */
  private @Nullable List<Timed> rest;

  Gathered(Timed first) {
    this.first = first;
  }

  /** Adds an input, and gives the bytes of heap that this took. */
  int add(Timed input) {
    if (rest == null && input instanceof Sample sample && isLikeFirst(sample)) {
      return pack(sample);
    }
    if (rest == null) {
      rest = new ArrayList<>();
    }
    rest.add(input);
    return ReorderBuffer.footprint(input);
  }

  void giveTo(Consumer<Timed> out) {
    out.accept(first);
    Origin like = first.origin();
    for (int at = 0; at < used; at += WIDTH) {
      double value = Double.longBitsToDouble(packed[at]);
      long time = first.time() + (packed[at + 1] >> Integer.SIZE);
      long position = like.position() + (int) packed[at + 1];
      Origin origin = new Origin(like.topic(), like.partition(), position, like.tags());
      out.accept(new Sample(first.channel(), time, value, Shape.OWN_PAST, Sample.NO_X, origin));
    }
    if (rest != null) {
      rest.forEach(out);
    }
  }

  private boolean isLikeFirst(Sample sample) {
    Origin origin = sample.origin();
    Origin like = first.origin();
    return sample.x().length == 0
        && sample.shape().equals(Shape.OWN_PAST)
        && fitsInt(sample.time() - first.time())
        && fitsInt(origin.position() - like.position())
        && origin.partition() == like.partition()
        && origin.topic().equals(like.topic())
        && origin.tags().equals(like.tags());
  }

  private static boolean fitsInt(long distance) {
    return distance == (int) distance;
  }

  private int pack(Sample sample) {
    int before = packed.length;
    if (used == before) {
      packed = Arrays.copyOf(packed, before + WIDTH * (4 + before / WIDTH / 2));
    }
    int records = (int) (sample.origin().position() - first.origin().position());
    packed[used++] = Double.doubleToRawLongBits(sample.value());
    packed[used++] =
        (sample.time() - first.time()) << Integer.SIZE | Integer.toUnsignedLong(records);
    return (packed.length - before) * Long.BYTES;
  }
}
