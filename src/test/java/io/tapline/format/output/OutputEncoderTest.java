package io.tapline.format.output;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.inputs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.channel.Alarm;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Origin;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Result;
import io.tapline.channel.Timed;
import io.tapline.config.OutputSettings;
import io.tapline.episode.Episode.Change;
import io.tapline.episode.Symptom;
import io.tapline.format.NumberScanner;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class OutputEncoderTest {
  private final OutputEncoder encoder = new OutputEncoder(OutputSettings.DEFAULT);
  private final Digits digits = new Digits();

  private String encode(Output output) {
    return new String(encoder.encode(output), UTF_8).replace('"', '\'');
  }

  @Test
  void writesAResult() {
    assertThat(
            encode(
                new Result(
                    "p7",
                    1042,
                    5,
                    71.5,
                    71.42,
                    0.08,
                    0.0061,
                    1.0204,
                    false,
                    Event.NONE,
                    71.3,
                    71.6,
                    0.25,
                    Map.of())))
        .isEqualTo(
            "{'channel':'p7','n':1042,'ts':5,'value':71.5,'prediction':71.42,'residual':0.08,"
                + "'mse':0.0061,'score':1.020,'alarm':false,'lower':71.3,'upper':71.6,'severity':0.250}");
    double none = Double.NaN;
    assertThat(
            encode(
                new Result(
                    "a",
                    1,
                    Timed.NO_TIME,
                    -1e-9,
                    none,
                    none,
                    none,
                    0,
                    true,
                    Event.LATE,
                    none,
                    none,
                    0,
                    Map.of())))
        .isEqualTo(
            "{'channel':'a','n':1,'ts':null,'value':-1.0E-9,'prediction':null,'residual':null,"
                + "'mse':null,'score':0.000,'alarm':true,'event':'late','lower':null,'upper':null,'severity':0.000}");
  }

  @Test
  void writesAlarmsAndAGroupsResult() {
    assertThat(
            encode(
                new Alarm(
                    "p7",
                    false,
                    "p7@9",
                    Change.OPEN,
                    9,
                    5,
                    Symptom.SPIKE,
                    3.1,
                    false,
                    80.2,
                    71.4,
                    Map.of(),
                    Map.of())))
        .isEqualTo(
            "{'channel':'p7','id':'p7@9','state':'open','n':9,'ts':5,'reason':'spike',"
                + "'severity':3.100,'value':80.2,'expected':71.4}");
    Map<String, Double> blame = new TreeMap<>(Map.of("a\n", 0.7, "b", 0.3));
    assertThat(
            encode(
                new Alarm(
                    "p1",
                    true,
                    "p1@7",
                    Change.CLOSED,
                    9,
                    5,
                    Symptom.SHIFT,
                    6,
                    true,
                    0,
                    0,
                    blame,
                    Map.of())))
        .isEqualTo(
            "{'group':'p1','id':'p1@7','state':'closed','n':9,'ts':5,'reason':'shift',"
                + "'severity':6.000,'accepted':true,'blame':{'a\\n':0.700,'b':0.300}}");
    assertThat(encode(new GroupResult("p1", 77, 5, 0.4, false, Map.of())))
        .isEqualTo("{'group':'p1','n':77,'ts':5,'severity':0.400,'alarm':false}");
  }

  @Test
  void writesABlockResult() {
    Block block = (Block) inputs("a", bytes("{'value':[1,2],'rate':10}")).get(0);
    double[] residuals = {Double.NaN, 1};
    assertThat(encode(new BlockResult(block, 1, residuals, 1, new int[] {0, 1}, Event.NONE, 2)))
        .isEqualTo(
            "{'channel':'a','n':1,'ts':42,'rate':10.0,'residual':[null,1.0],'mse':1.0,'alarms':[0,1],'severity':2.000}");
  }

  @Test
  void writesAForecast() {
    double[][] numbers = {{71.4, 71.9}, {70.1, 70.2}, {72.6, 73.5}};
    assertThat(
            encode(
                new Forecast("p7", 9, 5, 3_600_000, numbers[0], numbers[1], numbers[2], Map.of())))
        .isEqualTo(
            "{'channel':'p7','n':9,'ts':5,'step':3600000,'forecast':[71.4,71.9],"
                + "'lower':[70.1,70.2],'upper':[72.6,73.5]}");
    assertThat(
            encode(
                new Forecast(
                    "p7",
                    9,
                    Timed.NO_TIME,
                    Double.NaN,
                    numbers[0],
                    numbers[1],
                    numbers[2],
                    Map.of())))
        .contains("'ts':null,'step':null");
  }

  @Test
  void aRejectSaysWhereItCameFrom() {
    assertThat(encode(new Reject(Reason.BAD_X, "m", new Origin("t", 1, 2), "p")))
        .isEqualTo(
            "{'reason':'bad-x','message':'m','topic':'t','partition':1,'offset':2,'payload':'p'}");
    assertThat(encode(new Reject(Reason.EMPTY, "m", Origin.line(3), "\uD83D")))
        .isEqualTo("{'reason':'empty','message':'m','line':3,'payload':'?'}");
  }

  @Test
  void aNameStaysItsText() throws IOException {
    String name = "a\"\\\n\u001B<script>😀".repeat(100);
    byte[] json =
        encoder.encode(
            new Result(name, 1, 0, 0, 0, 0, 0, 1e300, false, Event.NONE, 0, 0, 0, Map.of()));
    assertThat(new ObjectMapper().readTree(json).get("channel").asText()).isEqualTo(name);
    assertThat(OutputEncoder.quote("a\n\"")).isEqualTo("\"a\\n\\\"\"");
  }

  @Test
  void everyDoubleReadsBackTheSameInFewDigits() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 100_000; i++) {
      check(Double.longBitsToDouble(random.nextLong(Double.doubleToLongBits(Double.MAX_VALUE))));
      check(random.nextGaussian() * Math.pow(10, random.nextInt(-8, 19)));
      check(random.nextInt(1_000_000) / Math.pow(10, random.nextInt(10)));
    }
    for (int exponent = -1074; exponent <= 1023; exponent++) {
      double power = Math.scalb(1.0, exponent);
      double ten = Double.parseDouble("1e" + exponent / 4);
      DoubleStream.of(power, ten)
          .flatMap(edge -> DoubleStream.of(edge, Math.nextUp(edge), -Math.nextDown(edge)))
          .forEach(this::check);
    }
  }

  private void check(double number) {
    byte[] bytes = new byte[Digits.MAX_LENGTH];
    int length = digits.write(number, bytes, 0);
    String text = new String(bytes, 0, length, UTF_8);
    double scanned = new NumberScanner().parse(bytes, 0, length);
    String shortest = NumberOutput.toString(number, true);
    if (Double.compare(Double.parseDouble(text), number) != 0
        || Double.compare(scanned, number) != 0
        || precision(text) > precision(shortest)) {
      assertThat(text + " scans as " + scanned).isEqualTo(shortest);
    }
  }

  private static int precision(String number) {
    return new BigDecimal(number).stripTrailingZeros().precision();
  }
}
