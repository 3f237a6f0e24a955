package io.tapline.job;

import io.tapline.channel.Input;
import io.tapline.config.InputSettings;
import io.tapline.config.JobSettings.Delivery;
import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import io.tapline.flink.AlignStep;
import io.tapline.flink.Tapline;
import io.tapline.flink.runtime.Host;
import io.tapline.format.input.RecordDecoder;
import io.tapline.kafka.sink.OutputSink;
import io.tapline.kafka.source.InputSource;
import io.tapline.order.SilenceWatch.Clock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The job: Kafka, decoding, any groups and joins, a shuffle by channel, the channels, encoding,
 * Kafka.
 */
public final class TaplineJob {
  private static final String USAGE =
      "the job takes [--config FILE.yaml] [--set KEY=VALUE]... [--fresh]";

  private TaplineJob() {}

  /**
   * The job jar's entry point. It does not touch Kafka: a JobManager that restarts runs it again,
   * and failing then, in a broker outage, would end the job for good.
   */
  public static void main(String[] args) throws Exception {
    Path file = null;
    List<String> assignments = new ArrayList<>();
    boolean fresh = false;
    for (Iterator<String> words = List.of(args).iterator(); words.hasNext(); ) {
      String[] option = words.next().split("=", 2);
      switch (option[0]) {
        case "--fresh" -> fresh = true;
        case "--config" -> file = Path.of(valueOf(option, words));
        case "--set" -> assignments.add(valueOf(option, words));
        default -> throw new SettingsException("unknown argument " + option[0] + "; " + USAGE);
      }
    }
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    define(env, Settings.load(file, assignments), fresh);
    env.execute();
  }

  private static String valueOf(String[] option, Iterator<String> words) {
    if (option.length == 1 && !words.hasNext()) {
      throw new SettingsException(option[0] + " needs a value; " + USAGE);
    }
    return option.length == 2 ? option[1] : words.next();
  }

  /**
   * Adds the job to an environment. The uids name its state in savepoints and never change.
   *
   * @param fresh whether it may start without state although it has run before
   */
  public static void define(StreamExecutionEnvironment env, Settings settings, boolean fresh) {
    if (settings.input().format() == InputSettings.Format.CSV) {
      throw new SettingsException("input.format cannot be csv for Kafka records; csv is for files");
    }
    // A schema that cannot be used is refused here, and not on a worker.
    new RecordDecoder(settings, _ -> {}).close();
    env.configure(JobOptions.of(settings, env.getConfiguration()));
    DataStream<Input> inputs =
        env.fromSource(
                new InputSource(settings),
                WatermarkStrategy.noWatermarks(),
                "input",
                Tapline.INPUT_TYPE)
            .uid("tapline-input");
    // A job that has had a step keeps it, to close its episodes and pass on what it holds.
    if (settings.input().format() == InputSettings.Format.SPARKPLUG
        || SavedSteps.include(SparkplugStep.UID, env.getConfiguration())) {
      inputs = SparkplugStep.addTo(inputs, settings.input());
    }
    if (settings.aligns() || SavedSteps.include(AlignStep.UID, env.getConfiguration())) {
      inputs = AlignStep.addTo(inputs, settings);
    }
    Tapline.with(settings.models())
        .retireAfter(settings.job().retireAfter())
        .maxChannels(settings.job().maxChannels())
        .process(
            inputs,
            new Host(
                Clock.LISTENING_TIME,
                settings.aligns(),
                batchWork(settings, env.getConfiguration())))
        .all()
        .process(new OutputSink(settings, fresh), Types.VOID)
        .name("output")
        .uid("tapline-output");
  }

  /** A checkpoint and its transaction may wait for three batches, and must not time out. */
  private static Duration batchWork(Settings settings, ReadableConfig options) {
    return settings.job().delivery() == Delivery.EXACTLY_ONCE
        ? Collections.min(
                List.of(
                    settings.kafka().transactionTimeout(),
                    options.get(CheckpointingOptions.CHECKPOINTING_TIMEOUT)))
            .dividedBy(4)
        : Duration.ZERO;
  }
}
