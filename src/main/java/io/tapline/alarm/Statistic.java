package io.tapline.alarm;

import java.util.List;

/** What is watched of a channel, and how much room each is given. State keeps the order. */
enum Statistic {
  /** The size of the last residual or two. */
  BURST(Kind.ERROR, 2.3, 0.63, 0.73, 2100, 0.05f),
  /** The size of the last 64. */
  NOISE(Kind.ERROR, 0, 0.05, 0.2, 6400, 0.5f),
  /** How many times in a row the value has repeated. */
  RUN(Kind.STILLNESS, 0, 0.3, 16, 6400, 0),
  /** One over the size of the last 16 changes. */
  QUIET(Kind.STILLNESS, 0, 3, 0, 6400, 1),
  VALUE(Kind.LEVEL, 4, 0.04, 0.55, 9400, 0.9f),
  /** The mean of 20 values. */
  SHORT_MEAN(Kind.LEVEL, 0.8, 0.04, 0.36, 8000, 3),
  /** The mean of 200. */
  LONG_MEAN(Kind.LEVEL, 0.25, 0.12, 0.06, 5600, 0.75f),
  /** How far the last few values are from what the season makes usual. */
  DEPARTURE(Kind.LEVEL, 1.1, 0.5, 1.6, 2800, 2);

  /** Decides the unit of a margin, and whether a low number is unusual too. */
  enum Kind {
    ERROR,
    STILLNESS,
    LEVEL
  }

  /** Those that show a shift. */
  static final List<Statistic> MEANS = List.of(SHORT_MEAN, LONG_MEAN, DEPARTURE);

  /** Its place in arrays, which are read for every sample. */
  @SuppressWarnings("EnumOrdinal")
  final int index = ordinal();

  final Kind kind;

  /** No range counts as reaching fewer deviations, so that plain noise stays inside. */
  final double noiseReach;

  /** The margin is this part of the range's width beyond that, plus so many units. */
  final double widthMargin;

  final double unitMargin;

  /** In so many samples an edge comes most of the way back from a peak. */
  final double memory;

  /** Each episode adds this much of the margin again, so that a restless signal goes quiet. */
  final float wariness;

  Statistic(
      Kind kind,
      double noiseReach,
      double widthMargin,
      double unitMargin,
      double memory,
      float wariness) {
    this.kind = kind;
    this.noiseReach = noiseReach;
    this.widthMargin = widthMargin;
    this.unitMargin = unitMargin;
    this.memory = memory;
    this.wariness = wariness;
  }

  /** Stands for it in a set that is made for every sample. */
  int bit() {
    return 1 << index;
  }
}
