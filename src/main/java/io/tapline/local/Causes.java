package io.tapline.local;

import io.tapline.config.TaplineException;
import java.util.Objects;
import org.apache.flink.util.SerializedThrowable;

/** Finds the words in a chain of exceptions that tell a user most. */
public final class Causes {
  public static final String OUT_OF_MEMORY =
      "out of memory; give it more heap, such as TAPLINE_JAVA_OPTS=-Xmx4g";

  private Causes() {}

  /** The message of Tapline's own error if there is one, or else of the innermost. */
  public static String root(Throwable error) {
    Throwable cause = find(error);
    return cause instanceof OutOfMemoryError
        ? OUT_OF_MEMORY
        : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
  }

  /** Tapline's own error if there is one, or else the innermost. */
  static Throwable find(Throwable error) {
    Throwable cause =
        error instanceof SerializedThrowable sent
            ? sent.deserializeError(Causes.class.getClassLoader())
            : error;
    return cause instanceof TaplineException || cause.getCause() == null
        ? cause
        : find(cause.getCause());
  }
}
