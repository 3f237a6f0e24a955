package io.tapline.alarm;

import static io.tapline.alarm.Statistic.BURST;
import static io.tapline.alarm.Statistic.DEPARTURE;
import static io.tapline.alarm.Statistic.LONG_MEAN;
import static io.tapline.alarm.Statistic.NOISE;
import static io.tapline.alarm.Statistic.RUN;
import static io.tapline.alarm.Statistic.SHORT_MEAN;
import static io.tapline.alarm.Statistic.VALUE;
import static io.tapline.kernel.RobustScale.clamp;

import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;
import java.util.List;

/** A channel's idea of normal: the usual range of each statistic, and the room beyond it. */
final class Normal {
  /** Nothing is judged in so many samples. */
  static final int WARM_UP = 96;

  /** Averages of errors and the long mean say little before this. */
  private static final int FIRST_AVERAGES = 64;

  /** Margins are twice as wide at this age, and tend to their own. */
  private static final double YOUTH = 160;

  /** After a lasting change, the slower statistics are learned afresh for so many samples. */
  private static final int SETTLING = 64;

  /** A season is roughly known after so many cycles, and its errors after so many. */
  private static final double ROUGH_CYCLES = 2.5;

  private static final double KNOWN_CYCLES = 4;

  /** A change of one count in the last digit is never unusual. */
  private static final double RESOLUTION_MARGIN = 1.4;

  /** A Gaussian's standard deviation over its mean size. */
  private static final double DEVIATION_PER_SPREAD = 1.25;

  // The averages take limited numbers, so that a spike does not linger in them.
  private static final double MAX_SWINGS_OUTSIDE = 3;
  private static final double MAX_DEVIATIONS = 5;
  private static final double MAX_BURST_LEFT = 10;

  /** The deviation is about the most noise, unless the signal has changed. */
  private static final double OUTGROWN = 3;

  /** Being stuck for longer is not worse. */
  private static final double MAX_STILLNESS = 2;

  static final List<Statistic> LEVELS = List.of(VALUE, SHORT_MEAN, LONG_MEAN);

  final Averages averages = new Averages();
  final Trend trend = new Trend();
  int count;

  /** The residuals' deviation, which stands still while the channel is frozen. */
  double unit;

  // The verdict on the latest sample.
  double severity;
  Statistic worst = BURST;
  int unusualBits;
  double longMeanSeverity;

  private final double sensitivity;
  private final UsualRange[] ranges =
      Arrays.stream(Statistic.values()).map(UsualRange::new).toArray(UsualRange[]::new);
  private int sinceRound;
  private int settling;

  // Of the latest sample.
  private double usual = Double.NaN;
  private double cyclesSeen;
  private double value;
  private double tameValue;
  private double rounding;

  Normal(double sensitivity) {
    this.sensitivity = sensitivity;
  }

  UsualRange range(Statistic statistic) {
    return ranges[statistic.index];
  }

  boolean isWarm() {
    return count > WARM_UP;
  }

  /** Whether residuals have become so much larger that the ranges no longer say anything. */
  boolean isOutgrown() {
    return unit > OUTGROWN * range(NOISE).high() + rounding;
  }

  void expect(double seasonalValue, double cycles) {
    usual = seasonalValue;
    cyclesSeen = cycles;
  }

  /** Lets the level be wherever it might have gone during a gap of so many samples. */
  void bridge(double next, double samples) {
    UsualRange values = range(VALUE);
    double rounds = samples / UsualRange.ROUND;
    double low = Math.min(values.low(), averages.shortMean - trend.reach(rounds, -1));
    double high = Math.max(values.high(), averages.shortMean + trend.reach(rounds, 1));
    double level = clamp(next, low, high);
    if (level < values.low() || level > values.high()) {
      moveLevel(level);
    }
  }

  /** Takes a sample into the averages. */
  void add(double sample, double size, double move, double resolution, boolean frozen) {
    count += count < Integer.MAX_VALUE ? 1 : 0;
    value = sample;
    rounding = RESOLUTION_MARGIN * resolution;
    double room = isWarm() ? MAX_SWINGS_OUTSIDE * swing() + rounding : Double.POSITIVE_INFINITY;
    tameValue = clamp(sample, range(VALUE).low() - room, range(VALUE).high() + room);
    double mostSize = Math.max(MAX_DEVIATIONS * unit, range(NOISE).high());
    averages.addResidual(size, isWarm() && size > mostSize ? mostSize : size, count);
    averages.addMove(move > 2 * room ? 2 * room : move);
    averages.addValue(tameValue, usual, count, frozen);
  }

  /** Judges that sample by each statistic that is known well enough, and learns the others. */
  void judge() {
    double factor = marginFactor();
    severity = 0;
    unusualBits = 0;
    longMeanSeverity = 0;
    for (UsualRange range : ranges) {
      Statistic statistic = range.statistic;
      if (isKnown(statistic)) {
        double margin = margin(range, factor);
        note(statistic, range.judge(averages.get(statistic, value), margin));
      } else if (isBlank(statistic)) {
        range.restart(averages.get(statistic, tameValue));
      } else {
        range.learn(averages.get(statistic, tameValue));
      }
    }
    if ((unusualBits & BURST.bit()) != 0) {
      double edge = range(BURST).high() + margin(range(BURST), factor);
      averages.burst = Math.min(averages.burst, MAX_BURST_LEFT * edge);
    }
    settling -= settling > 0 ? 1 : 0;
  }

  /** Ends a sample that was usual. */
  void pass(boolean frozen) {
    if (++sinceRound < UsualRange.ROUND) {
      return;
    }
    sinceRound = 0;
    if (frozen) {
      trend.moveTo(averages.longMean);
    } else {
      trend.add(averages.longMean);
    }
    double lead = trend.lead(swing());
    if (lead != 0) {
      LEVELS.forEach(level -> range(level).lead(lead));
    }
    for (UsualRange range : ranges) {
      if (frozen) {
        range.clearExtremes();
      } else {
        range.endRound();
      }
    }
  }

  /** Learns a little from trouble that is over, or all of it from a habit or a new normal. */
  void absorb(Trouble trouble, boolean habit, boolean accepted) {
    for (UsualRange range : ranges) {
      Statistic statistic = range.statistic;
      boolean whole =
          (habit && trouble.involves(statistic)) || (accepted && trouble.isMarkedBy(statistic));
      range.endEpisode(margin(range, marginFactor()), whole);
      if (trouble.involves(statistic)) {
        range.growWary();
      }
    }
    if (accepted) {
      range(BURST).allow(averages.burst);
      if (tameValue != value || trouble.isMarkedBy(VALUE)) {
        moveLevel(value);
      }
      trend.forget();
      settle();
    }
    trend.moveTo(averages.longMean);
    sinceRound = 0;
  }

  void settle() {
    settling = SETTLING;
  }

  void save(StateWriter out) {
    out.writeInt(count);
    out.writeDouble(unit);
    out.writeByte(sinceRound);
    out.writeByte(settling);
    averages.save(out);
    trend.save(out);
    for (UsualRange range : ranges) {
      range.save(out);
    }
  }

  void load(StateReader in) {
    count = in.readInt();
    unit = in.readDouble();
    sinceRound = in.readByte();
    settling = in.readByte();
    averages.load(in);
    trend.load(in);
    for (UsualRange range : ranges) {
      range.load(in);
    }
  }

  private void moveLevel(double level) {
    averages.shortMean = level;
    averages.longMean = level;
    trend.moveTo(level);
    double lead = trend.lead(swing());
    for (Statistic statistic : LEVELS) {
      range(statistic).allow(level);
      range(statistic).allow(level + lead);
    }
  }

  private void note(Statistic statistic, double ratio) {
    double limited =
        statistic.kind == Statistic.Kind.STILLNESS && ratio > MAX_STILLNESS ? MAX_STILLNESS : ratio;
    if (limited > severity) {
      severity = limited;
      worst = statistic;
    }
    unusualBits |= ratio > 1 ? statistic.bit() : 0;
    longMeanSeverity = statistic == LONG_MEAN ? ratio : longMeanSeverity;
  }

  private boolean isKnown(Statistic statistic) {
    return isWarm()
        && switch (statistic) {
          case BURST, RUN -> true;
          case QUIET -> settling == 0 && averages.moves == Averages.ENOUGH_MOVES;
          case DEPARTURE -> settling == 0 && cyclesSeen > KNOWN_CYCLES;
          default -> settling == 0;
        };
  }

  private boolean isBlank(Statistic statistic) {
    return switch (statistic) {
      case BURST, NOISE, LONG_MEAN -> count <= FIRST_AVERAGES;
      case QUIET -> averages.moves < Averages.MOVEMENT_SPAN;
      case DEPARTURE -> cyclesSeen < ROUGH_CYCLES;
      default -> count == 1;
    };
  }

  private double marginFactor() {
    return (1 + YOUTH / count) / sensitivity;
  }

  private double margin(UsualRange range, double factor) {
    return range.margin(range.statistic == VALUE ? swing() : unit, slack(range.statistic), factor);
  }

  private double slack(Statistic statistic) {
    return switch (statistic.kind) {
      case ERROR -> statistic.unitMargin * unit + rounding;
      case STILLNESS -> statistic.unitMargin;
      case LEVEL -> statistic.unitMargin * swing() + rounding;
    };
  }

  /** A value that is predicted well may still swing by much more than its residual does. */
  private double swing() {
    double spread = DEVIATION_PER_SPREAD * averages.spread;
    return spread > unit ? spread : unit;
  }
}
