package io.tapline.filter;

/** Four normalised filters (two views, two speeds) and the last value, mixed by recent error. */
final class SelfTuning implements Filter {
  private final int taps;
  private final int inputs;
  private final boolean reference;
  private final boolean additive;
  private final boolean normalised;
  private final boolean momentum;
  private final double[] history;
  private final double[] x;
  private final double[] last;
  private final double[] mean;
  private final double[] spread;
  private final double[] levels = new double[4];
  private final double[] loss = new double[5];
  private final double[] experts = new double[5];
  private final View[] views;

  private SelfTuning(FilterSpec spec, Shape shape) {
    taps = spec.taps();
    inputs = shape.kind() == Shape.Kind.OWN_PAST ? 0 : shape.inputs(taps);
    reference = shape.kind() == Shape.Kind.REFERENCE;
    additive = spec.rule() == Rule.GD || spec.rule() == Rule.TWO_STEP;
    normalised = spec.rule().hasTotalWeight();
    momentum = spec.rule().hasMomentum();
    history = new double[taps + 1];
    x = new double[inputs + 1];
    last = new double[inputs + 1];
    mean = new double[inputs + 1];
    spread = new double[2 * inputs + 2];
    views = new View[] {new View(taps + 4 + inputs), new View(inputs > 0 ? inputs : taps)};
  }

  static Filter create(FilterSpec spec, Shape shape) {
    return new SelfTuning(spec, shape);
  }

  private static double clip(double value, double bound) {
    return Math.max(-bound, Math.min(bound, value));
  }

  private static void track(double[] scales, int at, double square) {
    double scale = scales[at];
    if (scale > 0) {
      scales[at + 1] = Math.min(scales[at + 1] + 1, 256);
      scales[at] =
          Math.max(scale + (Math.min(square, 25 * scale) - scale) / scales[at + 1], 1e-200);
    } else if (square > 1e-200) {
      scales[at] = square;
      scales[at + 1] = 1;
    }
  }

  @Override
  public double predict(double[] given, int from) {
    if (reference) {
      System.arraycopy(last, 0, x, 1, inputs - 1);
      x[0] = given[from];
    } else {
      System.arraycopy(given, from, x, 0, inputs);
    }
    if (levels[3] == 0) {
      return Double.NaN;
    }
    describe(views[0], views[1]);
    for (int j = 0; j < 4; j++) {
      experts[j] = views[j / 2].predict(j % 2);
    }
    experts[4] = history[0];
    double sum = 0;
    double total = 0;
    for (int j = 0; j < 5; j++) {
      sum += share(j) * (experts[j] - history[0]);
      total += share(j);
    }
    return history[0] + sum / total;
  }

  private double lowest() {
    return Math.min(Math.min(Math.min(loss[0], loss[1]), Math.min(loss[2], loss[3])), loss[4]);
  }

  private double share(int expert) {
    double ratio = loss[expert] == lowest() ? 1 : lowest() / loss[expert];
    for (int i = 0; i < 4; i++) {
      ratio *= ratio;
    }
    return ratio;
  }

  private void describe(View changes, View deviations) {
    changes.base = history[0];
    deviations.base = mean[inputs];
    for (int i = 0; i < taps; i++) {
      changes.set(i, history[i] - history[i + 1], history[i] != history[i + 1]);
      if (inputs == 0) {
        deviations.set(i, history[i] - mean[0], history[i] != history[i + 1]);
      }
    }
    for (int i = 0; i < 4; i++) {
      changes.set(
          taps + i, history[0] - (i < 3 ? levels[i] : mean[inputs]), history[0] != history[1]);
    }
    for (int i = 0; i < inputs; i++) {
      changes.set(taps + 4 + i, x[i] - last[i], x[i] != last[i]);
      deviations.set(i, x[i] - mean[i], x[i] != last[i]);
    }
  }

  @Override
  public void learn(double value) {
    if (levels[3] > 0) {
      double widest = Math.abs(value - history[0]);
      for (int i = 0; i < taps; i++) {
        widest = Math.max(widest, Math.abs(history[i] - history[i + 1]));
      }
      double lowest = lowest();
      double keep = 1e4 * widest * widest < lowest ? 0.5 : 0.995;
      for (int j = 0; j < 5; j++) {
        double square = (value - experts[j]) * (value - experts[j]);
        double sum = keep * loss[j] + (lowest > 0 ? Math.min(square, 20 * lowest) : square);
        loss[j] = sum < 1e-200 ? 0 : sum;
      }
      views[0].learn(value);
      views[1].learn(value);
    }
    observe(value);
  }

  @Override
  public void observe(double value) {
    x[inputs] = value;
    double count = ++levels[3];
    if (count == 1) {
      java.util.Arrays.fill(history, value);
      java.util.Arrays.fill(levels, 0, 3, value);
      System.arraycopy(x, 0, mean, 0, x.length);
    }
    for (int i = 0; i <= inputs; i++) {
      double gap = x[i] - mean[i];
      double step = spread[2 * i] > 0 ? clip(gap, 8 * Math.sqrt(spread[2 * i])) : gap;
      if (x[i] != last[i] || step != gap) {
        track(spread, 2 * i, gap * gap);
      }
      for (int j = 0; i == inputs && j < 3; j++) {
        levels[j] += (mean[i] + step - levels[j]) / Math.min(count, 4 << (2 * j));
      }
      mean[i] += step / Math.min(count, 256);
    }
    System.arraycopy(x, 0, last, 0, x.length);
    System.arraycopy(history, 0, history, 1, taps);
    history[0] = value;
  }

  @Override
  public double[] weights() {
    return views[1].weights[0].clone();
  }

  private java.util.List<double[]> state() {
    var parts = new java.util.ArrayList<>(java.util.List.of(history, last, mean, spread, levels));
    parts.add(loss);
    for (View view : views) {
      parts.add(view.scales);
      for (double[][] pair : new double[][][] {view.weights, view.steps, view.stats}) {
        parts.addAll(java.util.List.of(pair));
      }
    }
    return parts;
  }

  @Override
  public void save(StateWriter out) {
    state().forEach(out::writeDoubles);
  }

  @Override
  public void load(StateReader in) {
    state().forEach(in::readDoubles);
  }

  /** Features, their scales, and a slow and a fast filter on them. */
  private final class View {
    final int size;
    final double[] features;
    final boolean[] changed;
    final double[] scales;
    final double[][] weights;
    final double[][] steps;
    final double[][] stats = new double[2][6];
    final double[] outputs = new double[2];
    final double[] unit;
    final double[] scaled;
    final double[] slope;
    double base;

    View(int size) {
      this.size = size;
      features = new double[size];
      changed = new boolean[size];
      scales = new double[2 * size + 3];
      weights = new double[2][size];
      steps = new double[2][momentum ? size : 0];
      unit = new double[size];
      scaled = new double[size];
      slope = new double[size];
    }

    void set(int i, double feature, boolean moved) {
      features[i] = feature;
      changed[i] = moved;
    }

    double predict(int speed) {
      double sum = 0;
      for (int i = 0; i < size; i++) {
        sum += weights[speed][i] * features[i];
      }
      outputs[speed] = sum;
      return base + clip(sum, 2 * scales[2 * size + 2]);
    }

    void learn(double value) {
      double target = value - base;
      for (int i = 0; i < size; i++) {
        if (changed[i]) {
          track(scales, 2 * i, features[i] * features[i]);
        }
        unit[i] = scales[2 * i] > 0 ? clip(features[i] / Math.sqrt(scales[2 * i]), 1e6) : 0;
      }
      if (value != history[0]) {
        track(scales, 2 * size, target * target);
        scales[2 * size + 2] *= 0.999;
      }
      scales[2 * size + 2] = Math.max(Math.abs(target), scales[2 * size + 2]);
      for (int speed = 0; speed < 2 && scales[2 * size] > 0; speed++) {
        adapt(speed, target - outputs[speed], Math.sqrt(scales[2 * size]));
      }
    }

    private void adapt(int speed, double raw, double scale) {
      double[] stat = stats[speed];
      double[] w = weights[speed];
      stat[0] = Math.min(stat[0] + 1, 256);
      stat[1] += (Math.abs(raw) - stat[1]) / stat[0];
      double error = clip(clip(raw, 4 * stat[1]) / scale, 1e6);
      double norm = 0;
      for (int i = 0; i < size; i++) {
        scaled[i] = clip(w[i] * Math.sqrt(scales[2 * i]) / scale, 8);
        norm += Math.abs(scaled[i]);
      }
      double floor = (normalised ? norm + 0.1 : 1.0) / size;
      double energy = 0;
      double total = 0;
      double largest = 0;
      double output = 0;
      for (int i = 0; i < size; i++) {
        slope[i] = additive ? 1 : Math.sqrt(scaled[i] * scaled[i] + floor * floor);
        energy += slope[i] * unit[i] * unit[i];
        total += slope[i];
        output += scaled[i] * unit[i];
        largest = Math.max(largest, Math.abs(unit[i]));
      }
      energy -= normalised ? output * output / total : 0;
      if (energy <= 1e-200) {
        return;
      }
      track(stat, 2, energy);
      double gain =
          (speed == 0 ? 0.04 : 0.5)
              * error
              / (Math.max(energy, stat[2]) + total / size * error * error);
      gain = additive ? gain : clip(gain, 0.5 / largest);
      stat[4] = 0.98 * stat[4] + 0.01 * Math.signum(stat[5] - Math.abs(raw)) + 0.009;
      stat[5] = Math.abs(raw);
      double after = 0;
      for (int i = 0; i < size; i++) {
        double step = gain * unit[i];
        if (momentum) {
          step = stat[4] * steps[speed][i] + 0.55 * step;
          steps[speed][i] = step;
        }
        double cosh = additive ? 1 : Math.sqrt(1 + step * step);
        after += slope[i] * cosh + scaled[i] * step;
        scaled[i] = scaled[i] * cosh + slope[i] * step;
      }
      double back = normalised ? scale * total / after : scale;
      for (int i = 0; i < size; i++) {
        if (scales[2 * i] > 0) {
          w[i] = scaled[i] * back / Math.sqrt(scales[2 * i]);
        }
      }
    }
  }
}
