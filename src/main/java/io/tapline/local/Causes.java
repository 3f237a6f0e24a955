package io.tapline.local;

import io.tapline.config.TaplineException;
import org.apache.flink.util.SerializedThrowable;

/** Finds the words in a chain of exceptions that tell a user most. */
public final class Causes {
  public static final String OUT_OF_MEMORY =
      "out of memory; give it more heap, such as TAPLINE_JAVA_OPTS=-Xmx4g";

  private Causes() {}

  /** The message of Tapline's own error if there is one, or else of the innermost. */
  public static String root(Throwable error) {
    Throwable cause =
        error instanceof SerializedThrowable sent
            ? sent.deserializeError(Causes.class.getClassLoader())
            : error;
    if (cause instanceof OutOfMemoryError) {
      return OUT_OF_MEMORY;
    }
    if (cause instanceof TaplineException || cause.getCause() == null) {
      return cause.getMessage() == null ? cause.toString() : cause.getMessage();
    }
    return root(cause.getCause());
  }
}
