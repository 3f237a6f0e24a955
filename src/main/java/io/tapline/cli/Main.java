package io.tapline.cli;

import io.tapline.config.SettingsException;
import io.tapline.config.TaplineException;
import io.tapline.local.Causes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code tapline} command. Exit status: 0 done, 1 failed, 2 wrong usage or settings. */
@Command(
    name = "tapline",
    description = "An adaptive filter for every sensor channel on a Kafka topic.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          RunCommand.class,
          WatchCommand.class,
          ReplayCommand.class,
          BrokerCommand.class,
          SimulateCommand.class,
          TuneCommand.class,
          ReproduceCommand.class,
          InspectCommand.class,
          CommandLine.HelpCommand.class);

  private Main() {}

  public static void main(String[] args) {
    Thread.setDefaultUncaughtExceptionHandler(Main::reportUncaught);
    System.exit(execute(args));
  }

  /**
   * State is safe in the last checkpoint, and a JVM that is out of memory would only limp. The
   * JVM's own option for this would also end a job that has merely failed to unpack one huge
   * record.
   */
  private static void reportUncaught(Thread thread, Throwable error) {
    if (error instanceof OutOfMemoryError) {
      try {
        System.err.println("tapline: " + Causes.OUT_OF_MEMORY);
      } finally {
        Runtime.getRuntime().halt(ExitCode.SOFTWARE);
      }
    }
    error.printStackTrace();
  }

  static int execute(String... args) {
    CommandLine line = new CommandLine(new Main());
    COMMANDS.forEach(line::addSubcommand);
    return line.setExpandAtFiles(false).setExecutionExceptionHandler(Main::report).execute(args);
  }

  private static int report(Exception error, CommandLine line, ParseResult parsed)
      throws Exception {
    if (error instanceof SettingsException || error instanceof TaplineException) {
      line.getErr().println("tapline: " + error.getMessage());
    } else if (error instanceof IOException || error instanceof UncheckedIOException) {
      line.getErr()
          .println("tapline: " + (error instanceof IOException ? error : error.getCause()));
    } else {
      throw error;
    }
    return error instanceof SettingsException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"tapline " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
