package io.tapline.config;

import io.tapline.channel.Event;
import io.tapline.channel.Result;
import io.tapline.channel.Timed;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A result's fields after its channel, in the order that JSON and SQL give them. */
public enum ResultField {
  N(Notation.INTEGER),
  TS(Notation.INTEGER),
  VALUE(Notation.NUMBER),
  PREDICTION(Notation.NUMBER),
  RESIDUAL(Notation.NUMBER),
  MSE(Notation.NUMBER),
  SCORE(Notation.ROUNDED),
  ALARM(Notation.FLAG),
  EVENT(Notation.TEXT),
  LOWER(Notation.NUMBER),
  UPPER(Notation.NUMBER),
  SEVERITY(Notation.ROUNDED);

  /**
   * How a field is written. JSON gives a rounded number to three decimals, and leaves out null
   * text.
   */
  public enum Notation {
    INTEGER,
    NUMBER,
    ROUNDED,
    FLAG,
    TEXT
  }

  public final Notation notation;

  ResultField(Notation notation) {
    this.notation = notation;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Of an integer or a flag, which is 1 for true; {@link Timed#NO_TIME} if the result has none. */
  public long integer(Result result) {
    return this == N ? result.n() : this == TS ? result.time() : result.alarm() ? 1 : 0;
  }

  /** NaN if the result has none. */
  public double number(Result result) {
    return switch (this) {
      case VALUE -> result.value();
      case PREDICTION -> result.prediction();
      case RESIDUAL -> result.residual();
      case MSE -> result.mse();
      case LOWER -> result.lower();
      case UPPER -> result.upper();
      case SEVERITY -> result.severity();
      default -> result.score();
    };
  }

  public @Nullable String text(Result result) {
    return result.event() == Event.NONE ? null : result.event().label();
  }
}
