package io.tapline.lab.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.channel.Alarm;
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
import io.tapline.episode.Episode.Change;
import io.tapline.episode.Symptom;
import io.tapline.filter.Shape;
import io.tapline.state.StateReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private final Report report = new Report();
  @TempDir Path folder;

  @Test
  void aSpikeItsAlarmAndAnOutageSurviveAMillionSamples() throws IOException {
    for (int n = 1; n <= 1_000_000; n++) {
      long time = n < 333_333 ? n : n + 1000;
      report.accept(result("p7", n, time, n == 777_777 ? -1e9 : Math.sin(n / 5e4)));
    }
    report.accept(alarm("p7", 777_777));
    String page = page("long", Map.of());
    JsonNode channel = data(page).at("/channels/0");

    assertThat(page.length()).isLessThan(3_000_000);
    assertThat(series(channel.at("/trace/low/value"))).containsOnlyOnce(-1e9);
    assertThat(channel.at("/episodes/0/start/time").asLong()).isEqualTo(777_777);
    assertThat(channel.at("/trace/afterGaps"))
        .singleElement()
        .extracting(row -> series(channel.at("/trace/low/n"))[row.asInt()])
        .isEqualTo(333_333.0);
  }

  @Test
  void manyChannelsShareThePageWithoutLosingTheirExtremes() throws IOException {
    for (int c = 0; c < 1000; c++) {
      for (int n = 1; n <= 1001; n++) {
        // Gaps at every tenth sample, which cannot all be kept.
        report.accept(result("c" + c, n, n + n / 10 * 100L, n == 1001 ? 50 : 0));
      }
    }
    String page = page("wide", Map.of());

    assertThat(page.length()).isLessThan(30_000_000);
    assertThat(data(page).get("channels"))
        .hasSize(1000)
        .allSatisfy(channel -> assertThat(series(channel.at("/trace/high/value"))).endsWith(50));
  }

  @Test
  void ofTooManyChannelsThoseWithAlarmsAreDrawn() throws IOException {
    for (int c = 0; c <= Report.MAX_CHAPTERS; c++) {
      report.accept(result("c" + c, 1, 1, 0));
    }
    report.accept(alarm("c" + Report.MAX_CHAPTERS, 1));
    JsonNode data = data(page("very wide", Map.of()));
    assertThat(data.get("channelCount").asInt()).isEqualTo(Report.MAX_CHAPTERS + 1);
    assertThat(data.get("channels").size()).isEqualTo(Report.MAX_CHAPTERS);
    assertThat(data.at("/channels/0/name").asText()).isEqualTo("c" + Report.MAX_CHAPTERS);
  }

  @Test
  void namesAndTitlesStayText() throws IOException {
    String name = "<!--<script></script><img src=x>\"\n{{title}}😀\uD800";
    report.accept(result(name, 1, 1, 0));
    String page = page("</title><b>{{data}}&", Map.of());

    assertThat(page).doesNotContain("<img", "<!--", "<b>").contains("&lt;b>{{data}}&amp;");
    assertThat(data(page).at("/channels/0/name").asText()).isEqualTo(name);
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

    assertThat(series(channel.at("/trace/high/value"))).containsExactly(values);
    assertThat(series(channel.at("/trace/high/prediction"))).containsExactly(Double.NaN, 1, 1);
    assertThat(series(channel.at("/trace/high/time"))).containsExactly(1000, 1010, 1020);
    assertThat(channel.at("/trace/high").has("lower")).isFalse();
    assertThat(channel.get("mse").asDouble()).isEqualTo(5);
    assertThat(channel.get("lastValueMse").asDouble()).isEqualTo(2.5);
  }

  @Test
  void weightsAreShownForTheChannelsThatAreGiven() throws IOException {
    Channel known = new Channel(Model.DEFAULT);
    for (int n = 0; n < 500; n++) {
      report.accept(known.process(Sample.of("known", n, Math.sin(n))));
    }
    report.accept(result("unknown", 1, 1, 0));
    JsonNode channels = data(page("weights", Map.of("known", known))).get("channels");

    assertThat(channels.at("/0/weights").valueStream().mapToDouble(JsonNode::asDouble).toArray())
        .containsExactly(ChannelSummary.of(known).orElseThrow().weights());
    assertThat(channels.get(1).has("weights")).isFalse();
  }

  @Test
  void aFileThatCannotBeWrittenIsNamed() {
    assertThatThrownBy(() -> report.write(folder, "title", ZoneOffset.UTC, Map.of()))
        .isInstanceOf(TaplineException.class)
        .hasMessageContaining("cannot write the report " + folder);
  }

  private static Result result(String channel, long n, long time, double value) {
    return new Result(
        channel, n, time, value, 0, value, 1, 0, false, Event.NONE, -2, 3, 0, Map.of());
  }

  private static Alarm alarm(String channel, long n) {
    return new Alarm(
        channel, false, "id", Change.OPEN, n, n, Symptom.SPIKE, 2, false, 0, 0, Map.of(), Map.of());
  }

  private String page(String title, Map<String, Channel> channels) throws IOException {
    Path file = folder.resolve("new/report.html");
    report.write(file, title, ZoneOffset.UTC, channels);
    return Files.readString(file);
  }

  private static JsonNode data(String page) throws IOException {
    int start = page.indexOf('{', page.indexOf("application/json"));
    return new ObjectMapper().readTree(page.substring(start, page.indexOf("</script>", start)));
  }

  private static double[] series(JsonNode column) {
    byte[] bytes = Base64.getDecoder().decode(column.asText());
    double[] numbers = new double[bytes.length / Double.BYTES];
    new StateReader(bytes).readDoubles(numbers);
    return numbers;
  }
}
