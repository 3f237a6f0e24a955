package io.tapline.filter;

import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * Fritzsch's second level (equations 2.2 and 2.4): the share r of the last step that the next one
 * carries on. It rises while the loss falls, and falls while the loss rises.
 *
 * <pre>{@code
 * step = momentum.next(loss) * step + plainStep;
 * }</pre>
 */
public final class Momentum {
  private final Alpha alpha;
  private double share;
  private double lastLoss = Double.NaN;

  /** Starts from r = 0. */
  public Momentum(Alpha alpha) {
    this.alpha = alpha;
  }

  /** Takes the latest loss and gives r. The first loss counts as neither better nor worse. */
  public double next(double loss) {
    double fall = lastLoss - loss;
    // The sign is a coin toss, on which Math.signum would branch. The first fall is NaN.
    double improvement = Math.abs(fall) > 0 ? Math.copySign(1, fall) : 0;
    lastLoss = loss;
    share = (1 - alpha.fade()) * share + alpha.reward() * improvement + alpha.drift();
    return share;
  }

  /** How many times further a step carries once better and worse are equally likely. */
  public static double steadyGain(FilterSpec.Gradient spec) {
    return spec.rule().hasMomentum() ? 1 / (1 - spec.alpha().drift() / spec.alpha().fade()) : 1;
  }

  public void save(StateWriter out) {
    out.writeDouble(share);
    out.writeDouble(lastLoss);
  }

  public void load(StateReader in) {
    share = in.readDouble();
    lastLoss = in.readDouble();
  }
}
