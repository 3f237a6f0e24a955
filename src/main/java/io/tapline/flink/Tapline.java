package io.tapline.flink;

import io.tapline.channel.Alarm;
import io.tapline.channel.Forecast;
import io.tapline.channel.Input;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.config.Models;
import io.tapline.flink.runtime.Host;
import java.time.Duration;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/**
 * Gives each channel of a stream its own adaptive filter.
 *
 * <pre>{@code
 * Tapline.Streams streams = Tapline.with(Models.parse("{rule: auto}")).process(samples);
 * streams.results().print();
 * }</pre>
 *
 * <p>A sample is processed when it arrives and gives one result or one reject, which keeps the
 * sample's Flink timestamp. Nothing waits for a watermark, so a channel's samples must arrive in
 * order: do not rebalance the stream, or change its parallelism, between the source and this step.
 * The models live in keyed state and are restored with the job.
 */
public final class Tapline {
  /** The operator's uid in savepoints, unless {@link #uid} sets another. */
  public static final String DEFAULT_UID = "tapline-channels";

  /** A compact type for a stream of inputs. {@link #process} takes any other too. */
  public static final TypeInformation<Input> INPUT_TYPE = new MessageTypeInfo<>(Input.class);

  private final Models models;
  private final String uid;
  private final Duration retireAfter;
  private final int maxChannels;

  private Tapline(Models models, String uid, Duration retireAfter, int maxChannels) {
    this.models = models;
    this.uid = uid;
    this.retireAfter = retireAfter;
    this.maxChannels = maxChannels;
  }

  /** A step whose channels have these models. */
  public static Tapline with(Models models) {
    return new Tapline(models, DEFAULT_UID, Duration.ZERO, 0);
  }

  /** This step under another uid, which a job with several such steps needs. */
  public Tapline uid(String newUid) {
    return new Tapline(models, newUid, retireAfter, maxChannels);
  }

  /**
   * This step, dropping the model of a channel that has been silent for so long. Only time in which
   * other samples arrive counts. Zero, the default, keeps every model.
   */
  public Tapline retireAfter(Duration silence) {
    return new Tapline(models, uid, silence, maxChannels);
  }

  /**
   * This step, rejecting the inputs of new channels once it has so many. Each subtask takes an
   * equal share. Zero, the default, stands for what the heap holds, and on RocksDB for no limit.
   */
  public Tapline maxChannels(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("maxChannels cannot be negative");
    }
    return new Tapline(models, uid, retireAfter, count);
  }

  /** Adds the step to a stream of samples, or of any mix of samples, blocks and controls. */
  public <T extends Input> Streams process(DataStream<T> samples) {
    return process(samples, Host.OTHER_JOB);
  }

  /** The same for Tapline's own job. Not part of the API. */
  public <T extends Input> Streams process(DataStream<T> samples, Host host) {
    return new Streams(
        asInputs(samples)
            .keyBy(Input::channel, Types.STRING)
            .transform(
                "channels",
                new MessageTypeInfo<>(Output.class),
                new ChannelOperator(models, retireAfter, maxChannels, host, Long.MAX_VALUE))
            .uid(uid));
  }

  @SuppressWarnings("unchecked") // The stream's own type says that T is Input.
  private <T extends Input> DataStream<Input> asInputs(DataStream<T> samples) {
    if (samples.getType().equals(INPUT_TYPE)) {
      return (DataStream<Input>) samples;
    }
    // The same parallelism, since a rebalance would reorder samples.
    SingleOutputStreamOperator<Input> inputs = samples.map(sample -> sample, INPUT_TYPE);
    inputs
        .getTransformation()
        .setParallelism(
            samples.getParallelism(), samples.getTransformation().isParallelismConfigured());
    return inputs.name("samples").uid(uid + "-samples");
  }

  /** What the step gives. */
  public final class Streams {
    private final DataStream<Output> outputs;
    private int selections;

    private Streams(DataStream<Output> outputs) {
      this.outputs = outputs;
    }

    /** Results, results of blocks, forecasts, alarms and rejects, each channel's in order. */
    public DataStream<Output> all() {
      return outputs;
    }

    /** The results of single samples. */
    public DataStream<Result> results() {
      return select(TypeInformation.of(Result.class), "results");
    }

    /** The forecasts of channels whose model has a horizon. */
    public DataStream<Forecast> forecasts() {
      return select(TypeInformation.of(Forecast.class), "forecasts");
    }

    /** The episodes that open, worsen and close. */
    public DataStream<Alarm> alarms() {
      return select(new MessageTypeInfo<>(Alarm.class), "alarms");
    }

    /** The inputs that could not be used. */
    public DataStream<Reject> rejects() {
      return select(TypeInformation.of(Reject.class), "rejects");
    }

    private <T> DataStream<T> select(TypeInformation<T> info, String name) {
      Class<T> type = info.getTypeClass();
      return outputs
          .<T>flatMap(
              (output, selected) -> {
                if (type.isInstance(output)) {
                  selected.collect(type.cast(output));
                }
              },
              info)
          .name(name)
          .uid(uid + "-" + name + "-" + selections++);
    }
  }
}
