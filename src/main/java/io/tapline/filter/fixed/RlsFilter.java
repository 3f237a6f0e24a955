package io.tapline.filter.fixed;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Arrays;

/**
 * Recursive least squares: k = P x / (lambda + x'P x), w += k e, P = (P - k x'P) / lambda.
 *
 * <p>P is held as U D U', with U unit upper triangular and D diagonal, and updated by Bierman's
 * method. That is the same recurrence in half the state, and rounding cannot make P indefinite, as
 * it does in the plain form on signals with a large offset.
 */
final class RlsFilter extends FixedStep {
  /**
   * Forgetting inflates P wherever the input brings no news. Stopping each entry of D on its own
   * lets the other directions go on forgetting.
   */
  private static final double MAX_GROWTH = 1e6;

  /** Lets a filter with too short a memory get through an ordinary start. */
  private static final double MAX_LASTING_NOVELTY = 10;

  private final double forgetting;
  private final double maxDiagonal;
  private final double[] diagonal;

  /** Column j of U, above its diagonal. */
  private final double[][] columns;

  /** Scratch space for P x. */
  private final double[] direction;

  /** lambda + x'P x in the latest step. */
  private double errorVariance;

  RlsFilter(FilterSpec.Rls spec, Shape shape) {
    super(spec, shape);
    forgetting = spec.forgetting();
    maxDiagonal = MAX_GROWTH / spec.delta();
    diagonal = new double[z.length];
    Arrays.fill(diagonal, 1 / spec.delta());
    columns = new double[z.length][];
    Arrays.setAll(columns, double[]::new);
    direction = new double[z.length];
  }

  @Override
  void adapt(double value, double prediction) {
    double denominator = forgetting;
    for (int j = 0; j < z.length; j++) {
      double projection =
          taps.values[taps.start + j] + kernel.dot(columns[j], taps.values, taps.start);
      double weighted = diagonal[j] * projection;
      double before = denominator;
      denominator += weighted * projection;
      double grown = diagonal[j] * (before / (denominator * forgetting));
      diagonal[j] = Math.min(grown, maxDiagonal);
      updateColumn(columns[j], -projection / before, weighted);
      direction[j] = weighted;
    }
    kernel.step(z, keep, (value - prediction) / denominator, direction, 0);
    errorVariance = denominator;
  }

  /**
   * After a start or a silence RLS fits its first samples exactly, and knows that it guesses. With
   * a memory shorter than its inputs it never stops guessing, which is no excuse.
   */
  @Override
  double novelty() {
    double novelty = Math.sqrt(errorVariance);
    return (1 - forgetting) * z.length > 1 ? Math.min(novelty, MAX_LASTING_NOVELTY) : novelty;
  }

  private void updateColumn(double[] column, double towardsDirection, double weighted) {
    double[] sum = direction;
    for (int i = 0; i < column.length; i++) {
      double entry = column[i];
      double soFar = sum[i];
      column[i] = entry + soFar * towardsDirection;
      sum[i] = soFar + entry * weighted;
    }
  }

  @Override
  void sweep() {
    super.sweep();
    for (double[] column : columns) {
      zeroNegligible(column);
    }
  }

  @Override
  public String adviceOnDivergence() {
    return "set model.forgetting nearer to 1, or raise model.delta";
  }

  @Override
  void write(StateWriter out) {
    super.write(out);
    out.writeDoubles(diagonal);
    for (double[] column : columns) {
      out.writeDoubles(column);
    }
  }

  @Override
  void read(StateReader in) {
    super.read(in);
    in.readDoubles(diagonal);
    for (double[] column : columns) {
      in.readDoubles(column);
    }
  }
}
