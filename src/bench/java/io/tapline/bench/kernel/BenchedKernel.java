package io.tapline.bench.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.filter.Rule;
import java.io.IOException;
import java.nio.file.Path;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** One side of a comparison. Each timing is a new process. */
sealed interface BenchedKernel {
  String name();

  /** Nanoseconds a sample. */
  double time(Path rivalsProgram) throws IOException, InterruptedException, RunnerException;

  /** The JVMs that a filter is timed in. */
  enum Jvm {
    VECTOR("", "--add-modules=jdk.incubator.vector"),
    AVX2(", AVX2 only", "--add-modules=jdk.incubator.vector -XX:UseAVX=2"),
    CROWDED(", after every other rule", "--add-modules=jdk.incubator.vector"),
    SCALAR(", scalar twin", "");

    private final String note;
    private final String options;

    Jvm(String note, String options) {
      this.note = note;
      this.options = options;
    }
  }

  /** A production filter under JMH. */
  record Ours(Rule rule, int taps, Jvm jvm) implements BenchedKernel {
    /** Compiling in the foreground gets the warm-up over with in this time. */
    private static final TimeValue WARM_UP = TimeValue.milliseconds(150);

    private static final TimeValue ITERATION = TimeValue.milliseconds(25);

    @Override
    public String name() {
      return "`" + rule.label() + "`, " + taps + " taps" + jvm.note;
    }

    @Override
    public double time(Path rivalsProgram) throws RunnerException {
      String[] jvmOptions = ("-Xbatch -XX:+UseSerialGC " + jvm.options).split(" ");
      Options options =
          new OptionsBuilder()
              .include(FilterBenchmark.class.getName())
              .param("rule", rule.name())
              .param("taps", Integer.toString(taps))
              .param("crowded", Boolean.toString(jvm == Jvm.CROWDED))
              .jvmArgs(jvmOptions)
              .forks(1)
              .warmupIterations(3)
              .warmupTime(WARM_UP)
              .measurementIterations(5)
              .measurementTime(ITERATION)
              .shouldFailOnError(true)
              .output("target/kernel-jmh.log")
              .build();
      return new Runner(options).runSingle().getPrimaryResult().getStatistics().getPercentile(50);
    }
  }

  /** A loop of rivals.c. */
  record Rival(String name, String loop, int taps) implements BenchedKernel {
    static Rival liquid(int taps) {
      return new Rival("liquid-dsp NLMS", "liquid", taps);
    }

    static Rival plainC(int taps) {
      return new Rival("the same loop in C", "gd", taps);
    }

    @Override
    public double time(Path rivalsProgram) throws IOException, InterruptedException {
      return Double.parseDouble(run(rivalsProgram.toString(), loop, Integer.toString(taps)));
    }

    /** Runs a command to its end and gives what it printed. */
    static String run(String... command) throws IOException, InterruptedException {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IOException(String.join(" ", command) + " failed:\n" + output);
      }
      return output;
    }
  }
}
