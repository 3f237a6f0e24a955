package io.tapline.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.channel.Channel;
import io.tapline.channel.Model;
import io.tapline.channel.Result;
import io.tapline.channel.Sample;
import io.tapline.filter.FilterSpec.Alpha;
import io.tapline.testing.Feed;
import java.io.IOException;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class KnownAnswersTest {
  /** Worked out with NumPy from the papers' own formulas. */
  @TestFactory
  Stream<DynamicTest> theFixedStepRules() throws IOException {
    return cases("fixed-step");
  }

  /** It has no paper, so these are recorded, and any change to them must be meant. */
  @TestFactory
  Stream<DynamicTest> theDefaultModel() throws IOException {
    return cases("auto");
  }

  private Stream<DynamicTest> cases(String file) throws IOException {
    try (var in = getClass().getResourceAsStream("/vectors/" + file + ".json")) {
      JsonNode cases = new ObjectMapper().readTree(in);
      assertThat(cases).isNotEmpty();
      return cases.valueStream().map(c -> dynamicTest(c.get("name").asText(), () -> check(c)));
    }
  }

  private static void check(JsonNode known) {
    Channel channel = new Channel(model(known.get("model")));
    for (int n = 0; n < known.get("samples").size(); n++) {
      Result result = (Result) channel.process(sample(known.get("samples").get(n)));
      assertThat(result.prediction())
          .isCloseTo(known.get("prediction").get(n).asDouble(Double.NaN), within(1e-9));
      assertThat(result.mse())
          .isCloseTo(known.get("mse").get(n).asDouble(Double.NaN), within(1e-9));
    }
  }

  /** The answers for auto are those of its filters alone. */
  private static Model model(JsonNode model) {
    return model.get("rule").asText().equals("auto")
        ? Feed.model(
            "{seasons: false, own-past: true, taps: %d}"
                .formatted(model.path("taps").asInt(FilterSpec.DEFAULT_TAPS)))
        : Model.of(spec(model));
  }

  private static FilterSpec spec(JsonNode model) {
    String rule = model.get("rule").asText().toUpperCase(Locale.ROOT).replace('-', '_');
    Spec spec =
        new Spec(Rule.valueOf(rule), model.path("taps").asInt(FilterSpec.DEFAULT_TAPS))
            .eta(model.path("eta").asDouble())
            .u(model.path("u").asDouble())
            .decay(model.path("decay").asDouble());
    if (model.has("alpha")) {
      double[] alpha = numbers(model.get("alpha"));
      spec.alpha(new Alpha(alpha[0], alpha[1], alpha[2]));
    }
    return spec.build();
  }

  private static Sample sample(JsonNode given) {
    Sample sample = Sample.of("c", 0, given.get("value").asDouble());
    JsonNode x = given.path("x");
    if (x.isArray()) {
      return sample.withRegressors(numbers(x));
    }
    return x.isNumber() ? sample.withReference(x.asDouble()) : sample;
  }

  private static double[] numbers(JsonNode array) {
    return array.valueStream().mapToDouble(JsonNode::asDouble).toArray();
  }
}
