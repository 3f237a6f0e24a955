package io.tapline.format;

import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.record;
import static io.tapline.format.Decoded.reject;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Channel;
import io.tapline.channel.Model;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.config.OutputSettings;
import io.tapline.format.output.OutputEncoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RejectsTest {
  @Test
  void aPayloadIsTheStartOfTheInputOrIsAbsent() {
    String text = "{'value':null,'note':'" + "é🎛".repeat(200) + "'}";
    assertThat(text.replace('\'', '"')).startsWith(reject(text).payload());
    assertThat(reject(text).payload()).hasSizeBetween(199, 200);
    assertThat(((Reject) inputs(null, new byte[] {'a', 'b', -1, 'c'}).get(0)).payload())
        .isEqualTo("ab");

    Output ofAChannel = new Channel(Model.DEFAULT).process(Sample.of("p7", 0, Double.NaN));
    assertThat(new String(new OutputEncoder(OutputSettings.DEFAULT).encode(ofAChannel), UTF_8))
        .contains("p7")
        .doesNotContain("payload");
  }

  @Test
  void aRejectedSampleStillPassesOnItsReference() {
    assertThat(record("{'channel':'a','value':-200,'x':3}", "input.missing=-200"))
        .containsExactly("!bad-value", "a@42 skip 3.0");
    assertThat(record("{'channel':'a','value':1,'x':-200}", "input.missing=-200"))
        .containsExactly("!bad-x", "a@42 skip NaN");
    assertThat(record("{'channel':'a','ts':0,'rate':1,'value':[1,null,3],'x':[4,5,6]}"))
        .containsExactly(
            "a@0 [1.0] ref[4.0]", "!bad-value", "a@1000 skip 5.0", "a@2000 [3.0] ref[6.0]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Junk 1 2026",
        "1 Marker 2026",
        "Monkey 5 Jan 2026",
        "2026-01-01T00:00+01:00 and then some"
      })
  void aWordThatOnlyStartsLikeADateIsNone(String time) {
    assertThat(record("{'value':1,'ts':'" + time + "'}")).containsExactly("!bad-time");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Sept 1 2026",
        "Tues, 1 SEPTEMBER 2026",
        "2026-09-01 02:00:00 +0200 CEST",
        "2026-09-01T02:00+02:00[Europe/Paris]",
        "Tue Sep 01 2026 02:00:00 GMT+0200 (Central European Summer Time)"
      })
  void monthsAndZonesAreReadAsProgramsWriteThem(String time) {
    assertThat(record("{'value':1,'ts':'" + time + "'}"))
        .containsExactly("value@1788220800000 1.0");
  }
}
