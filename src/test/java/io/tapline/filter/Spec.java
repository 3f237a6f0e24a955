package io.tapline.filter;

import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.filter.FilterSpec.Nlms;
import io.tapline.filter.FilterSpec.Rls;
import java.util.Arrays;
import java.util.List;

/** Builds a {@link FilterSpec} from the settings that a test cares about. */
final class Spec {
  private final Rule rule;
  private final int taps;
  private double eta;
  private double u;
  private Alpha alpha = Alpha.DEFAULT;
  private double decay;
  private double leak;
  private double mu = Nlms.DEFAULT_MU;
  private double epsilon = Nlms.DEFAULT_EPSILON;
  private double forgetting = Rls.DEFAULT_FORGETTING;
  private double delta = Rls.DEFAULT_DELTA;
  private List<Double> weights = List.of();

  Spec(Rule rule, int taps) {
    this.rule = rule;
    this.taps = taps;
  }

  Spec eta(double value) {
    eta = rule.takesLearningRate() ? value : 0;
    return this;
  }

  Spec u(double value) {
    u = value;
    return this;
  }

  Spec alpha(Alpha value) {
    alpha = value;
    return this;
  }

  Spec decay(double value) {
    decay = value;
    return this;
  }

  Spec leak(double value) {
    leak = value;
    return this;
  }

  Spec nlms(double mu, double epsilon) {
    this.mu = mu;
    this.epsilon = epsilon;
    return this;
  }

  Spec rls(double forgetting, double delta) {
    this.forgetting = forgetting;
    this.delta = delta;
    return this;
  }

  Spec weights(double... values) {
    weights = Arrays.stream(values).boxed().toList();
    return this;
  }

  FilterSpec build() {
    FilterSpec.Weights start = new FilterSpec.Weights(weights, leak);
    return switch (rule) {
      case NLMS -> new Nlms(taps, mu, epsilon, start);
      case RLS -> new Rls(taps, forgetting, delta, start);
      default ->
          eta == 0
              ? FilterSpec.of(rule, taps)
              : new FilterSpec.Gradient(rule, taps, eta, u, alpha, decay, start);
    };
  }
}
