package io.tapline.lab.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Channel;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Event;
import io.tapline.channel.Model;
import io.tapline.channel.Origin;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.TaplineException;
import io.tapline.filter.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private final Report report = new Report();
  @TempDir Path folder;

  @Test
  void aSpikeAndItsAlarmSurviveAMillionSamples() throws IOException {
    for (int n = 1; n <= 1_000_000; n++) {
      report.accept(result("p7", n, n == 777_777 ? -1e9 : Math.sin(n / 5e4), n == 777_777));
    }
    String page = page("long", Map.of());
    JsonNode channel = data(page).at("/channels/0");
    int span = channel.get("span").asInt();
    int stretch = 777_776 / span;
    double[] low = series(channel.at("/value/low"));

    assertThat(page.length()).isLessThan(500_000);
    assertThat(low[stretch]).isCloseTo(-1e9, within(0.01));
    assertThat(low[stretch + 1]).isCloseTo(Math.sin(777_777 / 5e4), within(0.01));
    assertThat(channel.get("alarmedStretches")).extracting(JsonNode::asInt).containsOnly(stretch);
  }

  @Test
  void channelsThatComeLaterThinTheEarlierOnesWithoutLoss() throws IOException {
    for (int c = 0; c < 1000; c++) {
      for (int n = 1; n <= 1001; n++) {
        report.accept(result("c" + c, n, n == 1001 ? 50 : 0, n == 1001));
      }
    }
    assertThat(data(page("wide", Map.of())).get("channels"))
        .hasSize(1000)
        .allSatisfy(channel -> {
          double[] high = series(channel.at("/value/high"));
          assertThat(high).hasSize(251);
          assertThat(high[250]).isCloseTo(50, within(0.1));
          assertThat(channel.at("/alarmedStretches/0").asInt()).isEqualTo(250);
        });
  }

  @Test
  void ofTooManyChannelsThoseWithAlarmsAreDrawn() throws IOException {
    for (int c = 0; c <= PageData.MAX_CHANNELS; c++) {
      report.accept(result("c" + c, 1, 0, c == PageData.MAX_CHANNELS));
    }
    JsonNode data = data(page("very wide", Map.of()));
    assertThat(data.get("channelCount").asInt()).isEqualTo(PageData.MAX_CHANNELS + 1);
    assertThat(data.get("channels").size()).isEqualTo(PageData.MAX_CHANNELS);
    assertThat(data.at("/channels/0/name").asText()).isEqualTo("c" + PageData.MAX_CHANNELS);
  }

  @Test
  void namesAndTitlesStayText() throws IOException {
    String name = "<!--<script></script><img src=x>\"\n{{title}}😀\uD800";
    report.accept(result(name, 1, 0, false));
    String page = page("</title><b>{{data}}&", Map.of());

    assertThat(page).doesNotContain("<img", "<!--", "<b>").contains("&lt;b>{{data}}&amp;");
    assertThat(data(page).at("/channels/0/name").asText()).isEqualTo(name);
  }

  @Test
  void theExpectedRangeIsDrawn() throws IOException {
    report.accept(result("a", 1, 0, false));
    JsonNode channel = data(page("range", Map.of())).at("/channels/0");

    for (String range : List.of("range", "latestRange")) {
      assertThat(series(channel.get(range).get("low"))).containsExactly(-2);
      assertThat(series(channel.get(range).get("high"))).containsExactly(3);
    }
  }

  @Test
  void aBlockIsDrawnSampleBySample() throws IOException {
    double[] values = {1, 2, 4};
    Block block =
        new Block(
            "b", 1000, 100, values, Shape.OWN_PAST, Sample.NO_X, Block.Encoding.JSON, Origin.NONE);
    report.accept(
        new BlockResult(
            block, 1, new double[] {Double.NaN, 1, 3}, 5, new int[] {2}, Event.NONE, 0));
    JsonNode channel = data(page("block", Map.of())).at("/channels/0");

    assertThat(series(channel.at("/value/high"))).containsExactly(values, within(0.01));
    assertThat(series(channel.at("/prediction/high"))).containsExactly(Double.NaN, 1, 1);
    assertThat(series(channel.get("time"))).containsExactly(1000, 1010, 1020);
    assertThat(channel.at("/alarmedStretches/0").asInt()).isEqualTo(2);
    assertThat(channel.has("range")).isFalse();
    assertThat(channel.get("mse").asDouble()).isEqualTo(5);
    assertThat(channel.get("lastValueMse").asDouble()).isEqualTo(2.5);
  }

  @Test
  void weightsAreShownForTheChannelsThatAreGiven() throws IOException {
    Channel known = new Channel(Model.DEFAULT);
    for (int n = 0; n < 500; n++) {
      report.accept(known.process(Sample.of("known", n, Math.sin(n))));
    }
    report.accept(result("unknown", 1, 0, false));
    JsonNode channels = data(page("weights", Map.of("known", known))).get("channels");

    assertThat(series(channels.at("/0/weights")))
        .containsExactly(ChannelSummary.of(known).orElseThrow().weights(), within(0.01));
    assertThat(channels.get(1).has("weights")).isFalse();
  }

  @Test
  void aFileThatCannotBeWrittenIsNamed() {
    assertThatThrownBy(() -> report.write(folder, "title", Map.of()))
        .isInstanceOf(TaplineException.class)
        .hasMessageContaining("cannot write the report " + folder);
  }

  private static Result result(String channel, long n, double value, boolean alarm) {
    return new Result(channel, n, n, value, 0, value, 1, 0, alarm, Event.NONE, -2, 3, 0, Map.of());
  }

  private String page(String title, Map<String, Channel> channels) throws IOException {
    Path file = folder.resolve("new/report.html");
    report.write(file, title, channels);
    return Files.readString(file);
  }

  private static JsonNode data(String page) throws IOException {
    int start = page.indexOf('{', page.indexOf("application/json"));
    return new ObjectMapper().readTree(page.substring(start, page.indexOf("</script>", start)));
  }

  private static double[] series(JsonNode series) {
    double[] numbers = new double[series.get("moves").size()];
    Arrays.fill(numbers, Double.NaN);
    long level = 0;
    for (int i = 0; i < numbers.length; i++) {
      JsonNode move = series.get("moves").get(i);
      if (!move.isNull()) {
        level += move.asLong();
        numbers[i] = series.get("start").asDouble() + series.get("step").asDouble() * level;
      }
    }
    return numbers;
  }
}
