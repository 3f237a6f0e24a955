package io.tapline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.recording.wav.WavFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the command in a JVM of its own, with a small heap and real pipes. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReplayCommandTest {
  private static final int HEAP_MEGABYTES = 64;

  @TempDir Path folder;

  private ProcessBuilder replay(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-Xmx" + HEAP_MEGABYTES + "m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "replay"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectError(folder.resolve("errors").toFile());
  }

  private int run(String input, String... arguments) throws Exception {
    Files.writeString(folder.resolve("input"), input.replace('\'', '"'));
    return runOnInput(arguments);
  }

  private int runOnInput(String... arguments) throws Exception {
    return replay(arguments)
        .redirectInput(folder.resolve("input").toFile())
        .redirectOutput(folder.resolve("results").toFile())
        .start()
        .waitFor();
  }

  private List<String> written(String file) throws IOException {
    return Files.readAllLines(folder.resolve(file));
  }

  @Test
  void writesForecastsToTheirOwnFile() throws Exception {
    String input =
        "{'channel':'a','value':1}\n".repeat(25) + "{'channel':'a','control':'forecast'}\n";
    String horizon = "--set=model.forecast={horizon: 2, every: 10}";
    assertThat(run(input, "-", horizon, "--forecasts", "ahead")).isZero();
    assertThat(written("results")).hasSize(25);
    assertThat(written("ahead"))
        .map(line -> line.replaceAll(".*\"n\":(\\d+).*\"forecast\":(.*?]).*", "$1 $2"))
        .containsExactly("10 [1.0,1.0]", "20 [1.0,1.0]", "25 [1.0,1.0]");

    assertThat(run(input, "-", "--forecasts", "ahead")).isEqualTo(2);
    assertThat(run(input, "-", horizon, "--forecasts", "input")).isEqualTo(1);
    assertThat(written("input")).hasSize(26);
  }

  @Test
  void writesResultsRejectsAndAReport() throws Exception {
    String input = "{'ts':1,'value':1}\njunk\n{'ts':0,'value':2}\n";
    assertThat(run(input, "-", "--report", "page.html")).isZero();
    assertThat(written("results")).hasSize(2).last().asString().contains("\"n\":2", "\"late\"");
    assertThat(written("errors"))
        .anyMatch(line -> line.contains("\"line\":2"))
        .endsWith("tapline: 1 rejected");
    assertThat(folder.resolve("page.html")).content().contains("standard input");
  }

  @Test
  void failsWithoutAUsableSampleOrAPlaceForTheReport() throws Exception {
    assertThat(run("{'value':null}\n", "-")).isEqualTo(1);
    assertThat(written("errors")).endsWith("tapline: standard input has no usable sample");
    assertThat(run("1\n", "-", "--report", "absent/page.html")).isEqualTo(1);
    assertThat(written("results")).isEmpty();
    assertThat(run("1\n", "-", "--set", "input.vaule=a")).isEqualTo(2);
  }

  @Test
  void cancelsAnEchoFromWavToWav() throws Exception {
    Files.write(folder.resolve("input"), WavFile.pcm16(1, 0.25, 0.125, -0.25));
    Files.write(folder.resolve("far.wav"), WavFile.pcm16(1, 0.5, 0));
    String model = "--set=model={rule: gd, taps: 1, eta: 1e-300, weights: [0.5]}";

    assertThat(runOnInput("-", "--x=far.wav", "--residual=out.wav", "--report=page.html", model))
        .isZero();

    assertThat(written("results"))
        .hasSize(3)
        .first()
        .asString()
        .contains("\"track1\",\"n\":1,\"ts\":null,\"value\":0.25,\"prediction\":0.25");
    assertThat(folder.resolve("out.wav")).hasBinaryContent(WavFile.pcm16(1, 0, 0.125, -0.25));
    assertThat(written("errors")).anyMatch(line -> line.startsWith("tapline: far.wav is shorter"));
    assertThat(folder.resolve("page.html")).content().contains("track1");
  }

  @Test
  void writesOverNoInputAndTakesOnlyWavForItsWavOptions() throws Exception {
    byte[] sound = WavFile.pcm16(1, 0.5);
    String mic = Files.write(folder.resolve("input"), sound).toString();
    String far = Files.write(folder.resolve("far.wav"), sound).toString();
    String link = Files.createSymbolicLink(folder.resolve("link"), Path.of(far)).toString();
    String table = Files.writeString(folder.resolve("a.csv"), "1\n").toString();
    String out = folder.resolve("out").toString();

    assertThat(runOnInput("-", "--residual", mic)).isEqualTo(1);
    assertThat(Main.execute("replay", mic, "--x", far, "--residual", link)).isEqualTo(1);
    assertThat(Main.execute("replay", mic, "--x", far, "--report", far)).isEqualTo(1);
    assertThat(Main.execute("replay", mic, "--residual", out, "--report", out)).isEqualTo(1);
    assertThat(Main.execute("replay", table, "--residual", out)).isEqualTo(1);
    assertThat(Main.execute("replay", table, "--x", far)).isEqualTo(1);
    assertThat(Main.execute("replay", far, "--x", link)).isEqualTo(2);

    assertThat(List.of(mic, far)).allSatisfy(f -> assertThat(Path.of(f)).hasBinaryContent(sound));
    assertThat(Path.of(out)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ts,value\n"})
  void answersALivePipeLineByLineAndEndsQuietlyWithItsReader(String header) throws Exception {
    String line = header.isEmpty() ? "{\"value\":1.5}\n" : "1,1.5\n";
    Process process = replay("-").start();
    try (Writer in = process.outputWriter(UTF_8)) {
      try (BufferedReader out = process.inputReader(UTF_8)) {
        in.write(header);
        for (int n = 1; n <= 3; n++) {
          in.append(line).flush();
          assertThat(out.readLine()).contains("\"n\":" + n);
        }
      }
      in.append(line).flush();
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroy();
    }
    assertThat(written("errors"))
        .filteredOn(error -> !error.startsWith("tapline: header on line 1"))
        .noneMatch(error -> error.contains("tapline") || error.contains("pipe"));
  }

  @Test
  void answersAPipeThatNeverPauses() throws Exception {
    Process process = replay("-").start();
    try (Writer in = process.outputWriter(UTF_8);
        BufferedReader out = process.inputReader(UTF_8)) {
      while (!out.ready()) {
        in.append("{\"value\":1}\n").flush();
        Thread.sleep(20);
      }
      assertThat(out.readLine()).contains("\"n\":1,");
    } finally {
      process.destroy();
    }
  }

  @Test
  void streamsMoreThanTheHeapAndRejectsWhatIsPastTheLimits() throws Exception {
    Process process = replay("-").redirectOutput(folder.resolve("results").toFile()).start();
    String megabyte = "a".repeat(1 << 20);
    try (Writer in = process.outputWriter(UTF_8)) {
      for (int i = 0; i < HEAP_MEGABYTES + 2; i++) {
        in.write("{\"value\":1,\"pad\":\"" + megabyte + "\"}\n");
      }
      in.write("{\"value\":[" + "0,".repeat(1_000_000) + "0]}\n");
      for (int i = 0; i < HEAP_MEGABYTES + 2; i++) {
        in.write(megabyte);
      }
    }
    assertThat(process.waitFor()).isZero();
    assertThat(written("results")).hasSize(HEAP_MEGABYTES + 2);
    assertThat(written("errors")).filteredOn(line -> line.contains("too-large")).hasSize(2);
  }
}
