package io.tapline.lab;

import io.tapline.channel.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The sensors of a small plant: six that cover the three kinds of sample, and a pump's four. A seed
 * always gives the same readings, and they stay bounded for ever. Only {@link #FAULTY} and {@link
 * #CULPRIT} ever go wrong.
 */
public final class SimulatedSensors {
  /** The channel that has the fault. */
  public static final String FAULTY = "motor-current";

  /** The setting that makes a group of the pump's sensors. */
  public static final String GROUPS = "groups=[{match: '{machine}/*'}]";

  /** The pump's sensor that parts from the others, though it never looks unusual alone. */
  public static final String CULPRIT = "pump/flow";

  /** How many sound samples come before the first fault. */
  public static final int FAULT_START = 3000;

  /** How many come before the pump's. */
  public static final int LEAK_START = 4000;

  private static final int FAULT_LENGTH = 400;

  /** The fault comes back, so that an endless run has more than one alarm to show. */
  private static final int FAULT_PERIOD = 30_000;

  /** Three reflections, all within the default 16 taps. */
  private static final double[] ECHO_PATH = {0, 0, 0, 0.6, 0, 0, 0, 0, -0.3, 0, 0, 0, 0, 0.12};

  private static final long DAY_MILLIS = 86_400_000;

  private final SplittableRandom random;
  private final double[] farEnd = new double[ECHO_PATH.length];
  private final Wander demand = new Wander(0.8);
  private final Wander temperature = new Wander(0.5);
  private final Wander flow = new Wander(0.5);
  private final Wander stirring = new Wander(0.3);
  private final Wander load = new Wander(0.8);
  private final Wander lighting = new Wander(0.7);
  private final Wander duty = new Wander(0.8);
  private double ring;
  private double previousRing;
  private long step;

  public SimulatedSensors(long seed) {
    random = new SplittableRandom(seed);
  }

  /**
   * The next reading of each sensor, stamped with epoch milliseconds.
   *
   * @param meterTime that of the power meter, whose daily cycle shows only if it is read seldom
   */
  public List<Sample> next(long time, long meterTime) {
    List<Sample> samples =
        new ArrayList<>(
            List.of(
                pressure(time),
                vibration(time),
                echo(time),
                viscosity(time),
                current(time),
                power(meterTime)));
    samples.addAll(pump(time));
    step++;
    return samples;
  }

  /** Pascals behind a piston pump: a small pulsation on a large offset. */
  private Sample pressure(long time) {
    double pulsation = 900 * wave(12.7) + 300 * wave(12.7 / 2);
    return Sample.of("pressure", time, 850_000 + 40 * demand.next() + pulsation + noise(40));
  }

  /** Millimetres a second: a shaft's unbalance and a casing that rings. */
  private Sample vibration(long time) {
    double next = 0.6 * ring - 0.94 * previousRing + noise(0.08);
    previousRing = ring;
    ring = next;
    return Sample.of("vibration", time, 1.8 * wave(9.3) + ring + noise(0.03));
  }

  /** What a microphone hears of the loudspeaker signal, which is the reference. */
  private Sample echo(long time) {
    System.arraycopy(farEnd, 0, farEnd, 1, farEnd.length - 1);
    farEnd[0] = 0.4 * farEnd[1] + noise(0.3);
    double heard = noise(0.01);
    for (int i = 0; i < ECHO_PATH.length; i++) {
      heard += ECHO_PATH[i] * farEnd[i];
    }
    return Sample.of("echo", time, heard).withReference(farEnd[0]);
  }

  /** A soft sensor: millipascal seconds from a mixer's temperature, flow and speed. */
  private Sample viscosity(long time) {
    double celsius = 65 + 3 * wave(48) + 0.2 * temperature.next();
    double litres = 120 + 10 * wave(11) + 2 * flow.next();
    double rpm = 1450 + 12 * stirring.next();
    double value = 520 - 3.1 * celsius + 0.45 * litres - 0.08 * rpm + noise(0.3);
    return Sample.of("viscosity", time, value).withRegressors(celsius, litres, rpm);
  }

  /** Amperes of a motor with a cyclic load. A rubbing bearing draws more, and unevenly. */
  private Sample current(long time) {
    double value = 42 + 0.05 * load.next() + 1.5 * wave(21) + 0.5 * wave(7) + noise(0.06);
    if (isFaulty(FAULT_START)) {
      value += 4 + noise(0.3);
    }
    return Sample.of(FAULTY, time, value);
  }

  /** Kilowatts of the whole plant, which peaks in the morning and in the evening. */
  private Sample power(long time) {
    double hour = Math.floorMod(time, DAY_MILLIS) * 24.0 / DAY_MILLIS;
    double peaks =
        220 * Math.exp(-Math.pow((hour - 8) / 2, 2))
            + 300 * Math.exp(-Math.pow((hour - 18) / 2.5, 2));
    return Sample.of("power", time, 150 + peaks + 8 * lighting.next());
  }

  /** A pump whose speed follows demand. A leak takes a little of its flow. */
  private List<Sample> pump(long time) {
    double speed = wave(37) + 0.2 * duty.next();
    double leak = isFaulty(LEAK_START) ? 1 : 0;
    return List.of(
        Sample.of("pump/rpm", time, 1450 + 120 * speed + noise(1)),
        Sample.of("pump/current", time, 31 + 6 * speed + noise(0.05)),
        Sample.of("pump/head", time, 48 + 8 * speed + noise(0.07)),
        Sample.of(CULPRIT, time, 95 + 14 * speed - 3 * leak + noise(0.1)));
  }

  private boolean isFaulty(int start) {
    return Math.floorMod(step - start, FAULT_PERIOD) < FAULT_LENGTH;
  }

  private double wave(double period) {
    return Math.sin(2 * Math.PI * (step % period) / period);
  }

  private double noise(double deviation) {
    return deviation * random.nextGaussian();
  }

  /** What a control loop leaves of a disturbance: correlated noise of variance 1. */
  private final class Wander {
    private final double memory;
    private double level;

    Wander(double memory) {
      this.memory = memory;
    }

    double next() {
      level = memory * level + noise(Math.sqrt(1 - memory * memory));
      return level;
    }
  }
}
