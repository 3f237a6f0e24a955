package io.tapline.testing;

import io.tapline.channel.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded sound like speech at 8 kHz: vowels of unequal loudness, with pauses between them. */
public final class Speech {
  public static final double PEAK = 0.6;

  private static final double[] ECHO_PATH = {0, 0, 0.5, -0.3, 0.2, 0.1, -0.05};
  private static final double ROOM_NOISE = 1e-3;

  private Speech() {}

  /** Pulses through two resonances, of which the pitch and the tuning change with each vowel. */
  public static double[] sound(long seed, int length) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] sound = new double[length];
    for (int start = 200; start < length; start += random.nextInt(200, 1500)) {
      double[] vowel = new double[random.nextInt(600, 1600)];
      int period = random.nextInt(45, 80);
      Arrays.setAll(vowel, i -> (i % period == 0 ? 1 : 0) + random.nextGaussian(0, 0.01));
      resonate(vowel, random.nextDouble(300, 700));
      resonate(vowel, random.nextDouble(900, 2200));
      double gain = Math.pow(10, -random.nextDouble()) / peak(vowel);
      for (int i = 0; i < vowel.length && start < length; i++) {
        sound[start++] = gain * Math.sin(Math.PI * i / vowel.length) * vowel[i];
      }
    }
    double scale = PEAK / peak(sound);
    return Arrays.stream(sound).map(sample -> scale * sample).toArray();
  }

  /** The sound to be predicted from its own past, or else its echo to be predicted from it. */
  public static List<Sample> samples(long seed, int length, boolean isEcho) {
    double[] sound = sound(seed, length);
    SplittableRandom random = new SplittableRandom(-seed);
    return IntStream.range(0, length)
        .mapToObj(n -> {
          double heard = isEcho ? echo(sound, n) : sound[n];
          Sample sample = Sample.of("mic", n, heard + random.nextGaussian(0, ROOM_NOISE));
          return isEcho ? sample.withReference(sound[n]) : sample;
        })
        .toList();
  }

  private static double echo(double[] sound, int n) {
    return IntStream.range(0, Math.min(n + 1, ECHO_PATH.length))
        .mapToDouble(i -> ECHO_PATH[i] * sound[n - i])
        .sum();
  }

  private static void resonate(double[] signal, double hertz) {
    double radius = 0.98;
    double feedback = 2 * radius * Math.cos(2 * Math.PI * hertz / 8000);
    for (int i = 2; i < signal.length; i++) {
      signal[i] += feedback * signal[i - 1] - radius * radius * signal[i - 2];
    }
  }

  private static double peak(double[] signal) {
    return Arrays.stream(signal).map(Math::abs).max().orElseThrow();
  }
}
