package io.tapline.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Alarm;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.Model;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.config.Models;
import io.tapline.format.Decoded;
import io.tapline.testing.Feed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetControlTest {
  private final List<Output> outputs = new ArrayList<>();
  private InMemoryChannels channels = channels("", 0);

  @Test
  void setsAddUpOverTheConfiguredSettingsAndNullDropsThem() {
    channels = channels("{model: {taps: 5}, channels: [{match: a, model: {coverage: 0.8}}]}", 0);
    set("{'sensitivity':2,'seasons':false}");
    sample("a", 1);
    set("{'forecast':{'horizon':'1h'},'seasons':null}");
    assertThat(model())
        .isEqualTo(Feed.model("{taps: 5, coverage: 0.8, sensitivity: 2, forecast.horizon: 1h}"));

    set("{'forecast':null,'rule':'nlms','mu':0.5,'taps':2,'weights':[0.25,1e-3]}");
    assertThat(model())
        .isEqualTo(
            Feed.model(
                "{coverage: 0.8, sensitivity: 2, rule: nlms, mu: 0.5, weights: [0.25, 0.001]}"));

    set("{'rule':'rls'}");
    set("null");
    assertThat(model()).isEqualTo(Feed.model("{taps: 5, coverage: 0.8}"));
    assertThat(of(Reject.class)).isEmpty();
  }

  @Test
  void whatWasLearnedStaysUnlessTheRuleChanges() {
    List<Sample> samples = Feed.samples(300, n -> Sample.of("a", 1000L * n, Math.sin(n)));
    samples.subList(0, 200).forEach(channels);
    set("{'sensitivity':0.5,'forecast.horizon':3}");
    samples.subList(200, 300).forEach(channels);
    assertThat(of(Result.class).getLast().prediction())
        .isEqualTo(Feed.run("", samples).getLast().prediction());
    assertThat(of(Forecast.class)).isNotEmpty();

    set("{'rule':'nlms'}");
    sample("a", 300_000);
    assertThat(of(Result.class).getLast().event()).isEqualTo(Event.RESET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {'sensitivty':2}               | did you mean model.sensitivity?
          {'sensitivity':-1}             | model.sensitivity must be a positive number
          {'mu':0.5}                     | model.mu does not apply to auto
          {'rule':'${HOME}'}             | cannot be ${HOME}
          {'taps':{'a':{'b':1}}}         | model.taps.a
          {'taps':[1,2]}                 | must be a single value
          {'forecast':{'horizon':'9999d'}} | model.forecast.horizon
          {}                             | set needs
          'sensitivity: 2'               | set needs
          """)
  void aBadOneIsARejectAndChangesNothing(String model, String words) {
    sample("a", 1);
    set(model);

    assertThat(of(Reject.class))
        .singleElement()
        .satisfies(reject -> {
          assertThat(reject.reason()).isEqualTo(Reject.Reason.BAD_CONTROL);
          assertThat(reject.message()).contains(words);
        });
    assertThat(model()).isEqualTo(Model.DEFAULT);
  }

  @Test
  void silenceCanBeSetAndDropped() {
    sample("a", 0);
    set("{'silent-after':'1m'}");
    sample("a", 100_000);
    set("null");
    sample("a", 900_000);

    assertThat(of(Alarm.class)).map(Alarm::time).containsExactly(60_000L, 100_000L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"p*", "p?", "{pump}/flow"})
  void aWildcardIsRejectedUnlessAChannelHasThatVeryName(String name) {
    String freeze = "{'channel':'" + name + "','control':'freeze'}";
    send(freeze);
    sample(name, 1);
    send(freeze);

    assertThat(of(Reject.class))
        .singleElement()
        .extracting(Reject::message)
        .asString()
        .contains("wildcards");
  }

  @Test
  void aControlAloneTakesNoChannelsPlace() {
    channels = channels("", 1);
    send("{'channel':'typo','control':'reset'}");
    sample("b", 1);

    assertThat(channels.byName()).containsOnlyKeys("b");
    assertThat(of(Reject.class)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{own-past: false, seasons: false, silent-after: 1.5s, forecast: {horizon: 2h, every: 7}}",
        "{rule: two-step-eg, eta: 1e-5, u: 3, alpha: [0.9, 0.2, 0.3], decay: 0.1, leak: 0.01}",
        "{rule: gd, eta: 0.1, weights: [1]}",
        "{rule: nlms, mu: 0.3, epsilon: 0, mse-window: 7}",
        "{rule: rls, forgetting: 0.9, delta: 2, coverage: 0.7}"
      })
  void aModelMadeInJavaKeepsAllThatIsNotSet(String yaml) {
    Model model = Feed.model(yaml);

    assertThat(Models.of(model).forChannel("a", Map.of("sensitivity", "1"), Set.of()))
        .isEqualTo(model);
  }

  private InMemoryChannels channels(String models, int limit) {
    return new InMemoryChannels(Models.parse(models), limit, outputs::add, (_, _) -> {});
  }

  private Model model() {
    return channels.byName().get("a").model();
  }

  private void sample(String channel, long time) {
    channels.accept(Sample.of(channel, time, 1));
  }

  private void set(String model) {
    send("{'channel':'a','control':'set','model':" + model + "}");
  }

  private void send(String json) {
    Decoded.inputs(null, Decoded.bytes(json)).forEach(channels);
  }

  private <T extends Output> List<T> of(Class<T> kind) {
    return outputs.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
