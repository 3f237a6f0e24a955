package io.tapline.recording.source;

import io.tapline.channel.Sample;
import io.tapline.filter.Shape;
import java.util.Arrays;

/** The columns or tracks that one value is predicted from. */
public final class Predictors {
  /** Stands for a value that is not in the same file as its x. */
  public static final int ELSEWHERE = -1;

  private final int[] columns;
  private final Shape shape;

  private Predictors(int[] columns, Shape shape) {
    this.columns = columns;
    this.shape = shape;
  }

  /**
   * Those of x but the value's own, which would predict it perfectly and tell nothing.
   *
   * @param isList whether x holds regressors, and not a reference signal
   */
  public static Predictors of(int value, int[] x, boolean isList) {
    int[] others = Arrays.stream(x).filter(column -> column != value).toArray();
    boolean isReference = others.length == 1 && !isList;
    return new Predictors(others, isReference ? Shape.REFERENCE : Shape.regressors(others.length));
  }

  public Shape shape() {
    return shape;
  }

  /** The column that gives an entry of x. */
  public int column(int entry) {
    return columns[entry];
  }

  /** A sample's x, from the numbers of a row or a frame. */
  public double[] pick(double[] numbers) {
    double[] x = columns.length == 0 ? Sample.NO_X : new double[columns.length];
    for (int i = 0; i < x.length; i++) {
      x[i] = numbers[columns[i]];
    }
    return x;
  }
}
