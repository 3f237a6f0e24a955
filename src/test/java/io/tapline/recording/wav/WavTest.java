package io.tapline.recording.wav;

import static io.tapline.recording.wav.WavFile.DATA_LENGTH_AT;
import static io.tapline.recording.wav.WavFile.FLOAT;
import static io.tapline.recording.wav.WavFile.PCM;
import static io.tapline.recording.wav.WavFile.chunk;
import static io.tapline.recording.wav.WavFile.extensible;
import static io.tapline.recording.wav.WavFile.format;
import static io.tapline.recording.wav.WavFile.hex;
import static io.tapline.recording.wav.WavFile.join;
import static io.tapline.recording.wav.WavFile.pcm16;
import static io.tapline.recording.wav.WavFile.riff;
import static io.tapline.recording.wav.WavFile.withInt;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.channel.Input;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.filter.Shape;
import io.tapline.order.InMemoryChannels;
import io.tapline.recording.Recording;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WavTest {
  private static final byte[] MONO = pcm16(1, 0.5, -0.25, 0.125);
  private static final byte[] STEREO = pcm16(2, 0.5, -0.5, 0.25, -0.25);

  /** Never moves from its weight of 1, so each residual is the value less the one before. */
  private static final String DIFFERENCE = "model={rule: gd, taps: 1, eta: 1e-300, weights: [1]}";

  @TempDir Path folder;

  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "1,  8, 00 80 c0,                            -1,           0,            0.5",
    "1, 12, 0080 1000 0040,                      -1,           0x1p-11,      0.5",
    "1, 16, 0080 0100 ff7f,                      -1,           0x1p-15,      0x7FFFp-15",
    "1, 24, 000080 ffffff 000040,                -1,           -0x1p-23,     0.5",
    "1, 32, 00000080 01000000 ffffff7f,          -1,           0x1p-31,      0x7FFFFFFFp-31",
    "3, 32, 000080bf 0000003f 00000040,          -1,           0.5,          2",
    "3, 64, 000000000000f0bf 9a9999999999b93f 0000000000000000, -1, 0.1,     0",
    "6,  8, 2a d5 aa,                            -0x7E00p-15,  0x8p-15,      0x7E00p-15",
    "7,  8, 00 ff 80,                            -0x7D7Cp-15,  0,            0x7D7Cp-15"
  })
  void everyEncodingIsExactWithFullScaleAsOne(
      int tag, int bits, String data, double first, double second, double third)
      throws IOException {
    byte[] samples = chunk("data", hex(data));
    assertThat(values(riff(format(tag, 1, bits, 8000), samples)))
        .containsExactly(first, second, third);
    assertThat(lines(riff(extensible(tag, 3, bits, 8000), samples), null))
        .containsExactly("track1 " + first, "track2 " + second, "track3 " + third);
    assertThat(warnings).isEmpty();
  }

  @Test
  void otherChunksOfAnySizeArePassedOver() throws IOException {
    byte[] file =
        riff(
            chunk("JUNK", new byte[1_500_001]),
            format(FLOAT, 1, 32, 8000),
            chunk("bext", "data".repeat(151).substring(1).getBytes(US_ASCII)),
            chunk("data", hex("0000003f")),
            chunk("LIST", new byte[33]));
    assertThat(values(file)).containsExactly(0.5);
    assertThat(values(riff(format(PCM, 1, 16, 8000), chunk("data", hex("")), chunk("LIST", MONO))))
        .isEmpty();
    assertThat(warnings).isEmpty();
  }

  @Test
  void rf64HasItsLengthsInAChunkOfTheirOwn() throws IOException {
    byte[] lengths = chunk("ds64", Arrays.copyOf(hex("5600000000000000 02"), 28));
    byte[] data = withInt(chunk("data", hex("0040")), 4, -1);
    byte[] file = riff(lengths, format(PCM, 1, 16, 8000), data, chunk("LIST", new byte[4]));
    System.arraycopy(join("RF64".getBytes(US_ASCII), hex("ffffffff")), 0, file, 0, 8);
    assertThat(values(file)).containsExactly(0.5);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "36, 0",
    "-1, 0",
    "-1, -1",
    "0x7FFFF024, 0x7FFFF000",
    "0x80000024, 0x80000000"
  })
  void aStreamedFileIsReadToItsEnd(long fileLength, long dataLength) throws IOException {
    assertThat(values(withInt(withInt(MONO, 4, fileLength), DATA_LENGTH_AT, dataLength)))
        .containsExactly(0.5, -0.25, 0.125);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aPipeMaySplitAFrame() throws IOException {
    InputStream trickle =
        new FilterInputStream(new ByteArrayInputStream(STEREO)) {
          @Override
          public int read(byte[] into, int from, int length) throws IOException {
            return super.read(into, from, Math.min(length, 3));
          }
        };
    WavInput input = new WavInput("pipe", trickle);
    double[] frame = new double[2];
    assertThat(List.of(input.next(frame), input.next(frame), input.next(frame)))
        .containsExactly(true, true, false);
    assertThat(frame).containsExactly(0.25, -0.25);
  }

  @Test
  void aFileOfAnotherLengthThanItsHeaderGivesSaysSo() throws IOException {
    assertThat(values(Arrays.copyOf(MONO, MONO.length - 1))).containsExactly(0.5, -0.25);
    assertThat(values(join(MONO, MONO))).hasSize(3);
    assertThat(warnings)
        .satisfiesExactly(
            cut -> assertThat(cut).contains("cut short", "2 of the 3 samples"),
            joined -> assertThat(joined).contains("50 bytes beyond the end"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"MIC.WAV", "mic", "mic.csv"})
  void itIsKnownByItsBytesWhateverItsNameOrTheSettingsForText(String name) throws IOException {
    List<Input> inputs = new ArrayList<>();
    Settings settings =
        Settings.of("input.format=influx", "input.encoding=windows-1252", "input.reorder=1s");
    Recording.read(write(name, MONO), settings.input(), inputs::add);
    assertThat(inputs).map(input -> ((Sample) input).value()).containsExactly(0.5, -0.25, 0.125);
  }

  @Test
  void aFileThatCannotBeReadSaysWhy() {
    byte[] data = chunk("data", new byte[8]);
    assertRefused(new byte[0], null, "mic.wav: it is empty");
    assertRefused("1\n2\n".getBytes(US_ASCII), null, "does not start with a WAV header");
    assertRefused("fLaC\0\0\0\"".getBytes(US_ASCII), null, "sound in another format");
    assertRefused(riff(format(0x11, 1, 4, 8000), data), null, "compressed", "0x0011");
    assertRefused(riff(format(FLOAT, 0, 32, 8000), data), null, "header is damaged");
    assertRefused(riff(format(FLOAT, 1, 16, 8000), data), null, "1 tracks of 16 bits");
    assertRefused(riff(format(PCM, 1, 16, 0), data), null, "at 0 Hz");
    assertRefused(riff(format(PCM, 2000, 16, 8000), data), null, "2000 tracks");
    assertRefused(riff(data, format(PCM, 1, 16, 8000)), null, "no format before the samples");
    for (int length = 12; length < DATA_LENGTH_AT + 4; length++) {
      assertRefused(MONO, Arrays.copyOf(MONO, length), "far.wav: it ends within its WAV header");
    }
  }

  @Test
  void aReferenceServesEveryTrackOrEachItsOwn() throws IOException {
    assertThat(lines(STEREO, pcm16(1, 0.75, 0)))
        .startsWith("track1 0.5 ref[0.75]", "track2 -0.5 ref[0.75]");
    assertThat(lines(STEREO, pcm16(2, 0.75, -1, 0, 0)))
        .startsWith("track1 0.5 ref[0.75]", "track2 -0.5 ref[-1.0]");
    assertThat(warnings).isEmpty();
    assertRefused(MONO, STEREO, "far.wav has 2 tracks", "input.x=1");
    assertThat(lines(MONO, STEREO, "input.x=2")).startsWith("track1 0.5 ref[-0.5]");
  }

  @Test
  void settingsPickTracksAndNoTrackPredictsItself() throws IOException {
    byte[] file = pcm16(3, 0.5, 0.25, -1);
    assertThat(lines(file, null, "input.x=3"))
        .containsExactly("track1 0.5 ref[-1.0]", "track2 0.25 ref[-1.0]");
    assertThat(lines(file, null, "input.value=Track2", "input.x=2")).containsExactly("track2 0.25");
    assertThat(lines(file, null, "input.x=[1,2,3]"))
        .containsExactly(
            "track1 0.5 x[0.25, -1.0]", "track2 0.25 x[0.5, -1.0]", "track3 -1.0 x[0.5, 0.25]");
    assertThatThrownBy(() -> lines(file, null, "input.value=4"))
        .hasMessageContainingAll("input.value", "which has 3");
  }

  @Test
  void aReferenceOfAnotherRateIsRefusedAndOneOfAnotherLengthIsNamed() throws IOException {
    assertRefused(MONO, withInt(MONO, 24, 16_000), "8000 Hz", "16000 Hz");
    assertThat(lines(MONO, pcm16(1, 0.75)))
        .containsExactly("track1 0.5 ref[0.75]", "track1 -0.25 ref[0.0]", "track1 0.125 ref[0.0]");
    assertThat(lines(pcm16(1, 0.75), MONO)).hasSize(1);
    assertThat(warnings)
        .satisfiesExactly(
            shorter -> assertThat(shorter).contains("far.wav is shorter", "1 samples of 3"),
            longer -> assertThat(longer).contains("far.wav is longer", "first 1 samples"));
  }

  @Test
  void theResidualLinesUpWithItsInputAtItsRateAndDepth() throws IOException {
    assertThat(residual(STEREO, DIFFERENCE)).isEqualTo(pcm16(2, 0.5, -0.5, -0.25, 0.25));
    byte[] format = format(PCM, 1, 24, 96_000);
    assertThat(residual(riff(format, chunk("data", hex("010000 ffffff"))), DIFFERENCE))
        .isEqualTo(riff(format, chunk("data", hex("010000 feffff"))));
    assertThat(residual(riff(format(PCM, 1, 8, 8000), chunk("data", hex("c0a0"))), DIFFERENCE))
        .isEqualTo(pcm16(1, 0.5, -0.25));
    assertThat(warnings).isEmpty();
  }

  @Test
  void aResidualLongerThanEveryBufferIsWhole() throws IOException {
    double[] ramp = new double[3 * 30_000];
    double[] steps = new double[ramp.length];
    Arrays.setAll(ramp, i -> (i % 3 - 1) * Math.floorDiv(i, 3) * 0x1p-15);
    Arrays.setAll(steps, i -> i < 3 ? 0 : (i % 3 - 1) * 0x1p-15);
    assertThat(Arrays.mismatch(residual(pcm16(3, ramp), DIFFERENCE), pcm16(3, steps))).isNegative();
  }

  @Test
  void aSampleWithNoResidualIsSilence() throws IOException {
    byte[] withNan =
        riff(format(FLOAT, 1, 32, 8000), chunk("data", hex("0000003f 0000c07f 0000803f")));
    assertThat(lines(withNan, null)).containsExactly("track1 0.5", "bad-value at 2", "track1 1.0");
    assertThat(values(residual(withNan, "model.rule=auto"))).containsExactly(0.0, 0.0, 0.5);
  }

  @Test
  void aResidualBeyondFullScaleIsKeptInFloats() throws IOException {
    assertThat(values(residual(pcm16(1, 0.75, -0.75), DIFFERENCE))).containsExactly(0.75, -1.5);
    assertThat(warnings).singleElement().asString().contains("1.5 times full scale");
  }

  private byte[] residual(byte[] mic, String model) throws IOException {
    Settings settings = Settings.of(model);
    Path out = folder.resolve("out.wav");
    try (Recording recording =
            Recording.open(write("mic.wav", mic), null, settings.input(), () -> {});
        ResidualWav residual = new ResidualWav(out, recording.wav("--residual"))) {
      recording.read(
          new InMemoryChannels(settings.models(), 0, residual, (name, advice) -> {}),
          warnings::add);
      residual.finish(warnings::add);
    }
    assertThat(folder.toFile().list()).containsOnly("mic.wav", "out.wav");
    return Files.readAllBytes(out);
  }

  private void assertRefused(byte[] mic, byte[] far, String... words) {
    assertThatThrownBy(() -> lines(mic, far))
        .isInstanceOf(TaplineException.class)
        .hasMessageContainingAll(words);
  }

  private List<Double> values(byte[] mic) throws IOException {
    return inputs(mic, null).stream().map(input -> ((Sample) input).value()).toList();
  }

  private List<String> lines(byte[] mic, byte[] far, String... settings) throws IOException {
    return inputs(mic, far, settings).stream().map(WavTest::line).toList();
  }

  private List<Input> inputs(byte[] mic, byte[] far, String... settings) throws IOException {
    List<Input> inputs = new ArrayList<>();
    String reference = far == null ? null : write("far.wav", far);
    try (Recording recording =
        Recording.open(write("mic.wav", mic), reference, Settings.of(settings).input(), () -> {})) {
      recording.read(inputs::add, warnings::add);
    }
    return inputs;
  }

  private String write(String name, byte[] bytes) throws IOException {
    return Files.write(folder.resolve(name), bytes).toString();
  }

  private static String line(Input input) {
    if (input instanceof Reject reject) {
      return reject.reason().code() + " at " + reject.origin().position();
    }
    Sample sample = (Sample) input;
    String kind = sample.shape().equals(Shape.REFERENCE) ? " ref" : " x";
    String x = sample.x().length == 0 ? "" : kind + Arrays.toString(sample.x());
    return sample.channel() + " " + sample.value() + x;
  }
}
