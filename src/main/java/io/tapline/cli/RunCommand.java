package io.tapline.cli;

import io.tapline.config.Settings;
import io.tapline.local.LocalJob;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Runs the job from Kafka to Kafka on embedded Flink.",
      "It resumes from its newest checkpoint, and Ctrl-C stops it with a savepoint."
    })
final class RunCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options = new SettingsOptions();

  @Option(
      names = "--until-end",
      description = "Stop at the input's present end, with everything committed and saved.")
  private boolean untilEnd;

  @Option(
      names = "--fresh",
      description = "Delete the job's state, and read the input from its start.")
  private boolean fresh;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Settings settings = options.load();
    StopSignal signal = new StopSignal();
    // Not a static field, which would start the logger for every command.
    Logger log = LoggerFactory.getLogger(RunCommand.class);
    try (LocalJob job = LocalJob.start(settings, fresh)) {
      var kafka = settings.kafka();
      log.info(
          "reading {} on {}, writing {}",
          kafka.inputPattern() == null ? String.join(", ", kafka.inputs()) : kafka.inputPattern(),
          kafka.servers(),
          String.join(", ", settings.outputTopics()));
      log.info("stopped with the savepoint {}", new JobWatch(job).run(signal, untilEnd));
    }
    return ExitCode.OK;
  }
}
