package io.tapline.format.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.channel.Alarm;
import io.tapline.channel.Channel;
import io.tapline.channel.Control;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.Model;
import io.tapline.channel.Origin;
import io.tapline.channel.Output;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.Settings;
import io.tapline.episode.Episode.Change;
import io.tapline.episode.Symptom;
import io.tapline.filter.Shape;
import io.tapline.testing.Pumps;
import io.tapline.testing.Replay;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the settings under {@code output} do. */
class ChosenOutputTest {
  private static final Map<String, String> SITE = Map.of("site", "a b");

  private final OutputEncoder lines =
      new OutputEncoder(Settings.of("output.format=influx").output());

  @Test
  void jsonHasTheChosenFieldsAndTheTags() {
    OutputEncoder json = new OutputEncoder(Settings.of("output.fields=[mse, residual]").output());
    assertThat(text(json, result("p7", 1, 5)))
        .isEqualTo("{'channel':'p7','n':1,'ts':5,'residual':0.5,'mse':0.25,'tags':{'site':'a b'}}");
    assertThatThrownBy(() -> Settings.of("output.fields=[residul]"))
        .hasMessageContaining("did you mean residual");
  }

  @Test
  void lineProtocolHasAPointForEachResultForecastStepAndAlarm() {
    assertThat(text(lines, result("p7", 1, 5)))
        .isEqualTo(
            "tapline,channel=p7,site=a\\ b n=1i,value=2.0,prediction=1.5,residual=0.5,mse=0.25,score=1.000,alarm=false,event='late',severity=0.000 5000000");
    double[] two = {1, 2};
    assertThat(text(lines, new Forecast("p7", 9, 5, 10, two, two, two, Map.of())).lines())
        .hasSize(2)
        .endsWith(
            "tapline_forecast,channel=p7 n=9i,ahead=2i,forecast=2.0,lower=2.0,upper=2.0 25000000");
    Alarm alarm =
        new Alarm(
            "g",
            true,
            "g\"@1",
            Change.OPEN,
            1,
            5,
            Symptom.SHIFT,
            2,
            false,
            Double.NaN,
            Double.NaN,
            Map.of("g/a b", 1.0),
            Map.of());
    assertThat(text(lines, alarm))
        .isEqualTo(
            "tapline_alarm,group=g,episode=open n=1i,id='g\\'@1',state='open',reason='shift',severity=2.000,culprit='g/a b',share=1.000,blame='{\\'g/a b\\':1.000}' 5000000");
  }

  @Test
  void aNameCannotForgeATagOrALine() {
    assertThat(text(lines, result("a,b=c d\nevil\\", 1, 5)))
        .startsWith("tapline,channel=a\\,b\\=c\\ d\\nevil\\\\ ,site=")
        .hasLineCount(1);
  }

  @Test
  void resultsOfOneMillisecondDoNotReplaceEachOther() {
    assertThat(List.of(result("a", 1, 5), result("b", 1, 5), result("a", 2, 5), result("a", 3, 6)))
        .map(result -> text(lines, result).replaceAll(".* ", ""))
        .containsExactly("5000000", "5000000", "5000003", "6000000");
  }

  @Test
  void anAlarmThatNoSampleCausesHasTheTagsOfTheLatest() {
    Channel channel = new Channel(Model.DEFAULT);
    for (int n = 0; n <= 200; n++) {
      channel.process(
          new Sample(
              "c", n, n < 200 ? 1 : 99, Shape.OWN_PAST, Sample.NO_X, Origin.NONE.withTags(SITE)));
    }
    Channel restored = Channel.restore(channel.save(), Model.DEFAULT);
    restored.control(Control.Action.RESET);
    assertThat(restored.takeAlarms()).singleElement().extracting(Alarm::tags).isEqualTo(SITE);
  }

  @Test
  void aGroupHasTheTagsThatItsMembersShare() {
    List<Sample> samples =
        Pumps.steps(1, Pumps.LEAK + 50).stream()
            .flatMap(List::stream)
            .map(one ->
                new Sample(
                    one.channel(),
                    one.time(),
                    one.value(),
                    one.shape(),
                    one.x(),
                    Origin.NONE.withTags(Map.of("site", "a b", "unit", one.channel()))))
            .toList();
    assertThat(new Replay(samples, Pumps.GROUPS).groupAlarms())
        .isNotEmpty()
        .allMatch(alarm -> alarm.tags().equals(SITE));
  }

  private static Result result(String channel, long n, long time) {
    return new Result(
        channel, n, time, 2, 1.5, 0.5, 0.25, 1, false, Event.LATE, Double.NaN, Double.NaN, 0, SITE);
  }

  private static String text(OutputEncoder encoder, Output output) {
    return new String(encoder.encode(output), UTF_8).replace('"', '\'');
  }
}
