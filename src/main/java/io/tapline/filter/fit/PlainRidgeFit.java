package io.tapline.filter.fit;

import static io.tapline.kernel.SelfTuningKernel.TINY;

import io.tapline.kernel.SelfTuningKernel;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;

/**
 * A robust fit whose features are all in the target's unit, so that one ridge suits every weight. A
 * feature that is still near 0, such as a young season, then cannot get a huge one.
 */
public final class PlainRidgeFit extends NormalEquations {
  /** Relative to the diagonal, which keeps pivots far above rounding error. */
  private static final double MIN_RIDGE = 1e-9;

  private static final double SHRINKAGE = 0.01;

  /** A young fit is solved more often. */
  private static final int YOUTH = 256;

  private static final int WAIT_WHEN_YOUNG = 4;
  private static final int WAIT = 32;

  /** The count stops growing here, beyond any noise's memory, and goes round the wait. */
  private static final int MAX_COUNT = 1 << 14;

  private final double outlierShare;
  private double ridge;
  private int count;

  /** See {@link NormalEquations#add} for the share. */
  public PlainRidgeFit(int features, double outlierShare) {
    super(features);
    this.outlierShare = outlierShare;
  }

  /**
   * Learns the target of the latest {@link #estimate}.
   *
   * @param prior the precision with which each weight is believed to be 0
   */
  public void learn(double target, double memory, double noiseMemory, double prior) {
    // A stuck sensor has no noise, and would soon outweigh all that was learned.
    if (squaredError(target) < TINY) {
      return;
    }
    count = count < MAX_COUNT ? count + 1 : MAX_COUNT - WAIT + 1;
    SelfTuningKernel kernel = SelfTuningKernel.ofThread(size);
    add(target, memory, count < noiseMemory ? count : noiseMemory, outlierShare, kernel);
    if (count % (count < YOUTH ? WAIT_WHEN_YOUNG : WAIT) == 0) {
      ridge = prior / precision;
      solve(SHRINKAGE, kernel);
    }
  }

  @Override
  protected double ridge(int entry) {
    return ridge + MIN_RIDGE * meanSquare(entry);
  }

  @Override
  protected void writeSchedule(StateWriter out) {
    out.writeShort(count);
  }

  @Override
  protected void readSchedule(StateReader in) {
    count = in.readShort();
  }
}
