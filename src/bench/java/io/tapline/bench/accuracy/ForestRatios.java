package io.tapline.bench.accuracy;

import com.amazon.randomcutforest.parkservices.ThresholdedRandomCutForest;
import com.amazon.randomcutforest.parkservices.state.ThresholdedRandomCutForestMapper;
import io.tapline.channel.Channel;
import io.tapline.channel.Model;
import io.tapline.channel.Sample;
import io.tapline.group.GroupDetector;
import io.tapline.state.StateWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntConsumer;

/** Time and state of a channel and of a group, beside Random Cut Forest's on the same numbers. */
public final class ForestRatios {
  private static final int STEPS = 40_000;
  private static final int ROUNDS = 5;

  private ForestRatios() {}

  public static void print() throws IOException {
    System.out.println("| | us a step | Forest | Ratio | State, KB | Forest | Ratio |");
    System.out.println("|---|--:|--:|--:|--:|--:|--:|");
    double[][] single = readings(1);
    Channel channel = new Channel(Model.DEFAULT);
    double micros = micros(step -> channel.process(Sample.of("a", 1000L * step, single[step][0])));
    print("A channel", micros, channel.save().length, single, 8);

    double[][] frames = readings(8);
    GroupDetector group = new GroupDetector(1);
    Arrays.stream(frames[0]).forEach(_ -> group.addMember());
    micros = micros(step -> group.update(frames[step]));
    StateWriter state = new StateWriter();
    group.save(state);
    print("A group of 8, without its channels", micros, state.size(), frames, 1);
  }

  private static void print(String name, double micros, int bytes, double[][] readings, int shingle)
      throws IOException {
    ThresholdedRandomCutForest forest =
        ThresholdedRandomCutForest.builder()
            .dimensions(shingle * readings[0].length)
            .shingleSize(shingle)
            .randomSeed(1)
            .build();
    double theirMicros = micros(step -> forest.process(readings[step], 1000L * step));
    ByteArrayOutputStream state = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(state)) {
      out.writeObject(new ThresholdedRandomCutForestMapper().toState(forest));
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f | %.1f | %.0fx | %.1f | %.0f | %.0fx |%n",
        name,
        micros,
        theirMicros,
        theirMicros / micros,
        bytes / 1e3,
        state.size() / 1e3,
        (double) state.size() / bytes);
  }

  /** The median over consecutive parts of one stream, the first of which warms the JVM. */
  private static double micros(IntConsumer steps) {
    double[] micros = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      for (int step = round * STEPS; step < (round + 1) * STEPS; step++) {
        steps.accept(step);
      }
      micros[round] = (double) (System.nanoTime() - start) / 1e3 / STEPS;
    }
    Arrays.sort(micros);
    return micros[ROUNDS / 2];
  }

  private static double[][] readings(int sensors) {
    Random random = new Random(1);
    double[][] readings = new double[ROUNDS * STEPS][sensors];
    for (int step = 0; step < readings.length; step++) {
      for (int sensor = 0; sensor < sensors; sensor++) {
        readings[step][sensor] = (1 + sensor) * Math.sin(0.05 * step) + 0.1 * random.nextGaussian();
      }
    }
    return readings;
  }
}
