package io.tapline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.recording.wav.WavFile;
import io.tapline.testing.Speech;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuneCommandTest {
  @TempDir Path folder;

  @Test
  void theReportHoldsTheComparison() throws IOException {
    Path report = folder.resolve("tune.html");
    assertThat(Main.execute("tune", recording(400), "--report", report.toString())).isZero();
    assertThat(report).content().contains("\"name\":\"flow\"", "two-step-eg", "\"weights\":[");
  }

  @Test
  void tunesAWavFileAgainstItsReference() throws IOException {
    Path mic = Files.write(folder.resolve("mic.wav"), WavFile.pcm16(1, Speech.sound(1, 2000)));
    Path far = Files.write(folder.resolve("far.wav"), WavFile.pcm16(1, Speech.sound(2, 2000)));
    Path report = folder.resolve("tune.html");
    assertThat(Main.execute("tune", mic.toString(), "--x=" + far, "--report=" + report)).isZero();
    assertThat(report).content().contains("2,000 samples, predicted from 16 taps of the reference");
  }

  @Test
  void aShortOrMissingFileFails() throws IOException {
    assertThat(Main.execute("tune", recording(10))).isEqualTo(1);
    assertThat(Main.execute("tune", folder.resolve("absent.csv").toString())).isEqualTo(1);
  }

  @Test
  void aMisadjustmentGivenInPercentIsWrongUsage() throws IOException {
    assertThat(Main.execute("tune", recording(400), "--misadjustment", "10")).isEqualTo(2);
  }

  private String recording(int samples) throws IOException {
    StringBuilder csv = new StringBuilder("channel,value\n");
    new SplittableRandom(1)
        .doubles(samples)
        .forEach(v -> csv.append("flow,").append(v).append('\n'));
    return Files.writeString(folder.resolve("flow.csv"), csv).toString();
  }
}
