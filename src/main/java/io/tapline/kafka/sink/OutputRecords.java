package io.tapline.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Alarm;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Origin;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.config.TaplineException;
import io.tapline.format.output.OutputEncoder;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns outputs into records that the broker will take. They carry no sample time, since a broker
 * refuses a record whose time is far ahead.
 */
final class OutputRecords {
  /** The headers of a batch and of its one record, at most. */
  private static final int FRAMING_BYTES = 96;

  private final OutputEncoder encoder;
  private final Consumer<ProducerRecord<byte[], byte[]>> records;
  private final String resultTopic;
  private final String rejectTopic;
  private final String alarmTopic;
  private final String forecastTopic;
  private final int maxBytes;
  private final Destination destination;

  /** Null until the topic of forecasts has been prepared, and then empty if it can be used. */
  private @Nullable String forecastProblem;

  OutputRecords(Destination destination, Consumer<ProducerRecord<byte[], byte[]>> records) {
    this.records = records;
    this.destination = destination;
    forecastProblem = destination.settings().models().hasForecasts() ? "" : null;
    encoder = new OutputEncoder(destination.settings().output());
    resultTopic = destination.settings().kafka().output();
    rejectTopic = destination.settings().kafka().rejects();
    alarmTopic = destination.settings().kafka().alarms();
    forecastTopic = destination.settings().kafka().forecasts();
    maxBytes = destination.maxBatchBytes() - FRAMING_BYTES;
  }

  void write(Output output) {
    switch (output) {
      case Result result -> writeKeyed(resultTopic, result.channel(), result.n(), output);
      case BlockResult result ->
          writeKeyed(resultTopic, result.block().channel(), result.n(), output);
      case Forecast forecast -> writeForecast(forecast);
      case GroupResult result -> writeKeyed(resultTopic, result.group(), result.n(), output);
      case Alarm alarm -> writeKeyed(alarmTopic, alarm.channel(), alarm.n(), output);
      default -> writeReject((Reject) output);
    }
  }

  private void writeForecast(Forecast forecast) {
    if (forecastProblem == null) {
      try {
        destination.prepareForecasts();
        forecastProblem = "";
      } catch (TaplineException e) {
        forecastProblem = String.valueOf(e.getMessage());
      }
    }
    if (forecastProblem.isEmpty()) {
      writeKeyed(forecastTopic, forecast.channel(), forecast.n(), forecast);
    } else {
      String message =
          "no forecast for %s: %s".formatted(Reject.excerpt(forecast.channel()), forecastProblem);
      writeReject(new Reject(Reject.Reason.BAD_CONTROL, message, Origin.NONE, ""));
    }
  }

  private void writeKeyed(String topic, String channel, long n, Output result) {
    byte[] key = channel.getBytes(UTF_8);
    byte[] value = encoder.encode(result);
    if (key.length + value.length <= maxBytes) {
      records.accept(new ProducerRecord<>(topic, key, value));
    } else if (result instanceof BlockResult block && block.residuals().length > 1) {
      block.halves().forEach(this::write);
    } else {
      String what =
          result instanceof Forecast
              ? "the forecast after result"
              : result instanceof Alarm ? "the alarm of result" : "result";
      String message =
          "%s %d of %s takes %d bytes, more than max.message.bytes allows"
              .formatted(what, n, Reject.excerpt(channel), key.length + value.length);
      writeReject(new Reject(Reject.Reason.TOO_LARGE, message, Origin.NONE, ""));
    }
  }

  private void writeReject(Reject reject) {
    byte[] value = encoder.encode(reject);
    if (value.length > maxBytes) {
      value = encoder.encode(new Reject(reject.reason(), "", reject.origin(), ""));
    }
    records.accept(new ProducerRecord<>(rejectTopic, value));
  }
}
