package io.tapline.format.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Alarm;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Origin;
import io.tapline.channel.Output;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.config.Settings;
import io.tapline.episode.Episode.Change;
import io.tapline.episode.Symptom;
import io.tapline.filter.Shape;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputDecoderTest {
  private static final String NAME = "a b,c=\"d\\e é";
  private static final Map<String, String> TAGS = Map.of("site x", "1,2=\\3");
  private static final double NONE = Double.NaN;

  @ParameterizedTest
  @ValueSource(strings = {"json", "influx"})
  void readsBackWhatWasWritten(String format) {
    double[] steps = {1.5, -2e-30, 3};
    for (Output output :
        List.of(
            new Result(NAME, 7, -1001, 0.1, 1e-40, 3, 4, 0.5, true, Event.LATE, -1, 2, 1.25, TAGS),
            new Result(
                NAME,
                1,
                Timed.NO_TIME,
                1,
                NONE,
                NONE,
                NONE,
                0,
                false,
                Event.NONE,
                NONE,
                NONE,
                0,
                Map.of()),
            new GroupResult(NAME, 3, 1000, 0.5, true, TAGS),
            new Forecast(NAME, 9, 5000, 250, steps, steps, steps, TAGS),
            new Alarm(
                NAME,
                false,
                NAME + "@3",
                Change.OPEN,
                3,
                9,
                Symptom.SPIKE,
                2,
                false,
                5,
                6,
                Map.of(),
                TAGS),
            new Alarm(
                NAME,
                true,
                "g@3",
                Change.CLOSED,
                4,
                9,
                Symptom.SHIFT,
                2,
                true,
                NONE,
                NONE,
                Map.of(NAME + "\n", 0.75),
                Map.of()))) {
      assertThat(roundTrip(NAME, output, format))
          .singleElement()
          .usingRecursiveComparison()
          .withEqualsForType(Double::equals, Double.class)
          .isEqualTo(output);
    }
  }

  @ParameterizedTest
  @EnumSource(Block.Encoding.class)
  void readsABlocksResidualsAndTimes(Block.Encoding encoding) {
    Block block =
        new Block(
            "b", 1000, 100, new double[3], Shape.OWN_PAST, Sample.NO_X, encoding, Origin.NONE);
    Output written =
        new BlockResult(block, 5, new double[] {NONE, 1, 3}, 5, new int[] {2}, Event.NONE, 0);

    BlockResult read = (BlockResult) roundTrip("b", written, "json").getFirst();

    assertThat(read.residuals()).containsExactly(NONE, 1, 3);
    assertThat(read.n()).isEqualTo(5);
    assertThat(read.block().timeOf(2)).isEqualTo(1020);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "{}",
        "hello",
        "TAPR",
        "cpu,host=a idle=1 5",
        "{\"n\":1,\"state\":\"on\"}"
      })
  void passesOverWhatAnotherProgramWrote(String value) {
    assertThat(OutputDecoder.decode(new byte[1], value.getBytes(UTF_8))).isEmpty();
  }

  private static List<Output> roundTrip(String name, Output output, String format) {
    OutputEncoder encoder = new OutputEncoder(Settings.of("output.format=" + format).output());
    return OutputDecoder.decode(name.getBytes(UTF_8), encoder.encode(output));
  }
}
