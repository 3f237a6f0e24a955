package io.tapline.config;

import java.io.Serializable;
import java.time.Duration;

/**
 * The {@code input} section: how records become samples.
 *
 * @param reorder how long keyed samples wait for earlier ones; zero if they do not
 */
public record InputSettings(Duration reorder) implements Serializable {
  static InputSettings read(Section input) {
    return new InputSettings(input.duration("reorder").orElse(Duration.ZERO));
  }
}
