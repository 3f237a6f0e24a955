package io.tapline.channel;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A result's fields after its channel, in the order that JSON and SQL give them. Not API. */
public enum ResultField {
  N(Kind.INTEGER),
  TS(Kind.INTEGER),
  VALUE(Kind.NUMBER),
  PREDICTION(Kind.NUMBER),
  RESIDUAL(Kind.NUMBER),
  MSE(Kind.NUMBER),
  SCORE(Kind.ROUNDED),
  ALARM(Kind.FLAG),
  EVENT(Kind.TEXT);

  /**
   * How a field is written. JSON gives a rounded number to three decimals, and leaves out null
   * text.
   */
  public enum Kind {
    INTEGER,
    NUMBER,
    ROUNDED,
    FLAG,
    TEXT
  }

  public final Kind kind;

  ResultField(Kind kind) {
    this.kind = kind;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A Long, Double, Boolean or String, by the field's kind; null if the result has none. */
  public @Nullable Object of(Result result) {
    return switch (this) {
      case N -> result.n();
      case TS -> result.time() == Timed.NO_TIME ? null : result.time();
      case VALUE -> result.value();
      case PREDICTION -> result.hasPrediction() ? result.prediction() : null;
      case RESIDUAL -> result.hasPrediction() ? result.residual() : null;
      case MSE -> result.hasPrediction() ? result.mse() : null;
      case SCORE -> result.score();
      case ALARM -> result.alarm();
      case EVENT -> result.event() == Event.NONE ? null : result.event().label();
    };
  }
}
