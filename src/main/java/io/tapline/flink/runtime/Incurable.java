package io.tapline.flink.runtime;

import io.tapline.config.TaplineException;
import io.tapline.state.StateSection;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Faults that no restart can cure, which end the job with their cause. Not part of the API. */
public final class Incurable {
  private Incurable() {}

  /** What to throw. The message says how to put the fault right. */
  public static SuppressRestartsException because(String message) {
    return new SuppressRestartsException(new TaplineException(message));
  }

  /** What to throw for a fault that another exception revealed. */
  public static SuppressRestartsException because(String message, Throwable cause) {
    return new SuppressRestartsException(new TaplineException(message, cause));
  }

  /** Ends the job if a newer release wrote its state. */
  public static void requireKnownFormat(int version, int newest) {
    try {
      StateSection.requireKnown(version, newest);
    } catch (IllegalArgumentException e) {
      throw because(String.valueOf(e.getMessage()));
    }
  }
}
