package io.tapline.season;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a period in 512 bits, each of which says whether the mean of some samples was above its
 * recent level. Their autocorrelation needs only XOR and a count of bits, and no outlier sways it.
 */
final class PeriodScout {
  private static final int BITS = 512;
  private static final int WORDS = BITS / Long.SIZE;

  /** It searches after so many bits while they fill up, and then half as often. */
  private static final int SEARCH_INTERVAL = 128;

  private static final double LEVEL_MEMORY = 4;

  /** It takes so many bits of each kind to make a pattern. */
  private static final int MIN_OF_EACH = 4;

  /** The least correlation of a period, among all the bits. Noise stays well below it. */
  private static final double MIN_STRENGTH = 0.35;

  /** The period is the first lag that is nearly as strong as the best, which may be a multiple. */
  private static final double NEARLY = 0.8;

  /** A scout that averages leaves shorter periods, in bits, to the one before it. */
  private static final int MIN_AVERAGED_PERIOD = 12;

  /** A period in samples, and its correlation. */
  record Period(double samples, double strength) {}

  private final int stride;
  private final double perSample;

  /** Newest first, from the lowest bit of the first word, once that is full. Two more stay 0. */
  private final long[] bits = new long[WORDS + 2];

  /** Of samples. Once the bits are full, it goes round between two searches. */
  private int count;

  private double sum;
  private double level;

  /** Takes the mean of so many samples for each bit, a power of two up to 64. */
  PeriodScout(int stride) {
    this.stride = stride;
    perSample = 1.0 / stride;
  }

  /** Takes a value, and gives a period if it was time to search and there is one. */
  @Nullable Period add(double value) {
    sum += value;
    if ((++count & (stride - 1)) != 0) {
      return null;
    }
    double mean = sum * perSample;
    sum = 0;
    level = count == stride ? mean : level;
    if ((count & (Long.SIZE * stride - 1)) == stride) {
      System.arraycopy(bits, 0, bits, 1, WORDS - 1);
    }
    // The sign bit, since a branch on noise would be mispredicted half the time.
    bits[0] = bits[0] << 1 | Double.doubleToRawLongBits(level - mean) >>> (Long.SIZE - 1);
    level += (mean - level) / LEVEL_MEMORY;
    if (count == (BITS + 2 * SEARCH_INTERVAL) * stride) {
      count = BITS * stride;
    }
    boolean due = count <= BITS * stride && (count & (SEARCH_INTERVAL * stride - 1)) == 0;
    return due ? search(count / stride) : null;
  }

  void save(StateWriter out) {
    for (int word = 0; word < WORDS; word++) {
      out.writeLong(bits[word]);
    }
    out.writeShort(count);
    out.writeDouble(level);
    if (stride > 1) {
      out.writeDouble(sum);
    }
  }

  void load(StateReader in) {
    for (int word = 0; word < WORDS; word++) {
      bits[word] = in.readLong();
    }
    count = Short.toUnsignedInt((short) in.readShort());
    level = in.readDouble();
    sum = stride > 1 ? in.readDouble() : 0;
  }

  private @Nullable Period search(int known) {
    int ones = 0;
    for (long word : bits) {
      ones += Long.bitCount(word);
    }
    if (ones < MIN_OF_EACH || known - ones < MIN_OF_EACH) {
      return null;
    }
    double byChance = 2.0 * ones * (known - ones) / known / known;
    int top = known / 2;
    int dip = 1;
    while (dip < top && correlation(dip, known, byChance) >= 0) {
      dip++;
    }
    double best = 0;
    for (int lag = dip; lag < top; lag++) {
      double correlation = correlation(lag, known, byChance);
      best = correlation > best ? correlation : best;
    }
    if (best < MIN_STRENGTH * Math.sqrt((double) BITS / known)) {
      return null;
    }
    int first = dip;
    while (correlation(first, known, byChance) < NEARLY * best) {
      first++;
    }
    int lag = strongest(first, Math.min(top - 1, first + first / 4), known, byChance);
    double strength = correlation(lag, known, byChance);
    double period = refine(lag, strength, known, byChance);
    return stride == 1 || period >= MIN_AVERAGED_PERIOD
        ? new Period(period * stride, strength)
        : null;
  }

  /** The peaks at 2, 4, 8... periods each give the period twice as precisely. */
  private double refine(int lag, double strength, int known, double byChance) {
    double period = lag;
    for (int multiple = 2; 2 * (multiple * period + 2) < known; multiple *= 2) {
      int near = (int) Math.round(multiple * period);
      int peak = strongest(near - 1, near + 1, known, byChance);
      double correlation = correlation(peak, known, byChance);
      if (correlation < strength / 2) {
        break;
      }
      peak = correlation > correlation(near, known, byChance) ? peak : near;
      period = (double) peak / multiple;
    }
    return period;
  }

  private int strongest(int from, int to, int known, double byChance) {
    int best = from;
    for (int lag = from + 1; lag <= to; lag++) {
      if (correlation(lag, known, byChance) > correlation(best, known, byChance)) {
        best = lag;
      }
    }
    return best;
  }

  /** 1 less the share of bits that differ at a lag, over the share that would by chance. */
  private double correlation(int lag, int known, double byChance) {
    int pairs = known - lag;
    int differing = 0;
    int whole = pairs / Long.SIZE;
    for (int word = 0; word < whole; word++) {
      differing += Long.bitCount(differences(word, lag));
    }
    differing += Long.bitCount(differences(whole, lag) & ((1L << pairs) - 1));
    return 1 - differing / (byChance * pairs);
  }

  /** Java takes the count of a shift modulo 64. */
  private long differences(int word, int lag) {
    int from = word + (lag >> 6);
    return bits[word] ^ (bits[from] >>> lag | bits[from + 1] << 1 << ~lag);
  }
}
