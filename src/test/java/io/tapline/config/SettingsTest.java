package io.tapline.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.channel.Model;
import io.tapline.filter.FilterSpec;
import io.tapline.filter.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @TempDir Path folder;

  @Test
  void theFirstMatchingChannelIsMergedOverTheModelAndSetWins() throws IOException {
    Models models =
        load(
                """
                model: {rule: gd, eta: 1e-3, taps: 8, mse-window: 50}
                channels:
                  - match: "echo-*"
                    model: {rule: eg, u: 4}
                  - match: "*-?"
                    model: {rule: auto}
                  - match: tuned
                    model: {eta: null}
                """,
                "model.taps=32")
            .models();

    assertThat(models.forChannel("echo-1"))
        .isEqualTo(new Model(FilterSpec.fixedStep(Rule.EG, 32, 0.001, 4), 50, 1));
    assertThat(models.forChannel("pump-1").filter()).isEqualTo(FilterSpec.of(Rule.AUTO, 32));
    assertThat(models.forChannel("tuned").filter()).isEqualTo(FilterSpec.of(Rule.GD, 32));
    assertThat(models.forChannel("pump-12").filter())
        .isEqualTo(FilterSpec.fixedStep(Rule.GD, 32, 0.001, 0));
  }

  @Test
  void secretsComeFromTheEnvironmentAsTheyAreAndAreNotShown() throws IOException {
    Settings settings =
        load(
            "kafka:\n  properties:\n    ssl.key.password: ${SECRET}\n    ssl: {keystore.password: 007}\nflink:\n  s3.secret-key: ${SECRET}");
    assertThat(settings.kafka().properties())
        .isEqualTo(Map.of("ssl.key.password", "a: $1 #b", "ssl.keystore.password", "007"));
    assertThat(settings.toString()).doesNotContain("#b", "007");
    assertThatThrownBy(() -> load("kafka:\n  properties: {password: \"hunter2"))
        .hasMessageContaining("line 2")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "model.tap=3                        | unknown setting model.tap; did you mean model.taps?",
        "taps=3                             | did you mean model.taps?",
        "modle.rule=gd                      | did you mean model.rule?",
        "kafka.server=a:1                   | did you mean kafka.servers?",
        "model=gd                           | model must be a mapping",
        "model.rule=twostep                 | model.rule cannot be twostep; did you mean two-step?",
        "model.taps=!!int 3                 | --set model.taps, line 1, column 1, is not valid YAML",
        "model=&a {b: *a}                   | does an alias refer to itself",
        "model.taps=0                       | model.taps must be a whole number from 1",
        "model.taps=1.5                     | model.taps must be a whole number",
        "model.eta=0.1                      | model.eta does not apply to auto",
        "model={rule: gd, eta: .nan}        | model.eta must be a number",
        "model={rule: gd, eta: -1}          | model.eta must be a positive number",
        "model.mu=0.5                       | model.mu does not apply to auto",
        "model={rule: nlms, forgetting: 0.9} | model.forgetting does not apply to nlms",
        "model={rule: nlms, decay: 10}      | model.decay does not apply to nlms",
        "model={rule: rls, epsilon: 1}      | model.epsilon does not apply to rls",
        "model={rule: gd, eta: 1, u: 4}     | model.u does not apply to gd",
        "model={rule: eg, eta: 1, u: 4, alpha: [0.3, 0.1, 0.1]} | model.alpha does not apply to eg",
        "channels=[{match: a, model: {delta: 1}}] | channels[0].model.delta does not apply",
        "model={rule: nlms, mu: 2}          | model.mu must be above 0 and below 2",
        "model.mse-window=1000001           | model.mse-window must be from 1",
        "model={rule: eg, eta: 0.1}         | model.u is needed",
        "model={rule: eg, u: 4}             | model.u does not apply to eg without eta",
        "model={rule: rls, taps: 2000}      | model.taps cannot be 2000",
        "model={rule: nlms, taps: 3, weights: [1]} | model.weights has 1 entries for 3",
        "model={rule: eg, eta: 1, u: 1, weights: [1, 1]} | model.u must be above 2",
        "model={rule: two-step, eta: 1, alpha: [0.1, 0.1, 0.1]} | model.alpha must be",
        "channels=[{match: a, model: {tap: 1}}] | did you mean channels[0].model.taps?",
        "channels=[{mach: a}]               | did you mean channels[0].match?",
        "channels=[{model: {taps: 1}}]      | channels[0].match is missing",
        "channels=[{match: a, x: '*'}]      | channels[0].x must name whole channels",
        "channels=[{match: a, x: '{b}'}]    | channels[0].x has a {name} in {b} that match does not",
        "channels=[{match: a, x-age: 1m}]   | channels[0].x-age needs x",
        "groups=[{match: '{a}/{a}'}]        | groups[0].match has the same {name} twice",
        "groups=[{match: {a}}]              | unknown setting groups[0].match.a",
        "groups=[{match: '{a}/*', name: b}] | groups[0].name cannot be set",
        "groups=[{match: a, sensitivity: 0}] | groups[0].sensitivity must be a positive number",
        "model.silent-after=5               | model.silent-after must be a time with its unit",
        "kafka.alarms=residuals             | kafka.alarms must differ",
        "job.checkpoint-interval=10         | job.checkpoint-interval must be a time with its unit",
        "job.name=../up                     | job.name must be",
        "kafka.servers=localhost            | kafka.servers must be host:port",
        "kafka.output=samples               | kafka.input must differ",
        "kafka.input-pattern=(              | kafka.input-pattern is not a regular expression",
        "kafka.properties.isolation.level=x | kafka.properties.isolation.level cannot be set",
        "kafka.servers=${UNSET}             | kafka.servers needs the environment variable UNSET",
        "model.taps                         | --set takes key=value",
      })
  void aMistakeNamesItsKey(String assignment, String message) {
    assertThatThrownBy(() -> load("", assignment))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aKeyWrittenTwiceIsRefused() {
    assertThatThrownBy(() -> load("model: {taps: 1}\nmodel: {taps: 2}"))
        .hasMessageContainingAll("line 2", "duplicate key");
  }

  @ParameterizedTest
  @CsvSource({
    "a*c, abbc, true",
    "a*c, abcd, false",
    "*, '', true",
    "a?c, a🎛c, true",
    "a.c, abc, false",
    "*a*a*b, aaaaaaaa, false"
  })
  void wildcardsAreTheOnlySpecialCharacters(String pattern, String name, boolean matches) {
    assertThat(new Glob(pattern).matches(name)).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "match: '{machine}/*'       | p1/a/b    | p1",
        "match: '{machine}/flow'    | site/p1/flow | site/p1",
        "match: '*-{unit}.{line}.?' | t-1.2.x   | 1/2",
        "match: 'temp{n}'           | temp12    | 12",
        "match: '*'                 | any       | *",
        "match: 'a*', name: plant   | ab        | plant",
        "match: '{machine}/*'       | alone     |",
      })
  void aGroupIsNamedByWhatItsPatternRemembers(String entry, String channel, String group) {
    assertThat(
            Settings.of("groups=[{" + entry + "}]")
                .groups()
                .of(channel)
                .map(Groups.Membership::name))
        .isEqualTo(Optional.ofNullable(group));
  }

  @Test
  void theApiRefusesXFromOtherChannels() {
    assertThatThrownBy(() -> Models.parse("channels: [{match: a, x: b}]"))
        .hasMessageContaining("channels cannot have x here");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*hunter2",
        "!hunter2 x",
        "!!hunter2 x",
        "!hunter2!x",
        "%hunter2",
        "@hunter2",
        "{hunter2}",
        "[hunter2",
        "\"\\hunter2\"",
        "\"\\xhunter2\"",
        "|hunter2",
        "x: hunter2: y",
        "{hunter2: 1, hunter2: 2}"
      })
  void neverQuotesAPasswordThatYamlMisreads(String password) {
    String key = "kafka.properties.ssl.key.password";
    assertThatThrownBy(() -> load(key + ": " + password))
        .isInstanceOf(SettingsException.class)
        .hasMessageNotContaining("unter")
        .hasNoCause();
    assertThatThrownBy(() -> load("", key + "=" + password))
        .isInstanceOf(SettingsException.class)
        .hasMessageNotContaining("unter")
        .hasNoCause();
  }

  private Settings load(String yaml, String... assignments) throws IOException {
    return Settings.load(
        Files.writeString(folder.resolve("settings.yaml"), yaml),
        List.of(assignments),
        Map.of("SECRET", "a: $1 #b"));
  }
}
