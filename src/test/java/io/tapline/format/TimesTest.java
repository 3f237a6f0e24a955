package io.tapline.format;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.record;
import static io.tapline.format.Decoded.reject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.channel.Input;
import io.tapline.channel.Sample;
import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private static final long NEW_YEAR = 1_767_225_600_000L;

  private static long time(String json, String... settings) {
    Input input = inputs(null, bytes("{'value':1," + json + "}"), settings).get(0);
    assertThat(input).isInstanceOf(Sample.class);
    return ((Sample) input).time();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1767225600.123",
        "1767225600123",
        "1767225600123.9",
        "1767225600123456",
        "1767225600123999999",
        "1.767225600123e18",
        "'1767225600123'",
        "'2026-01-01T00:00:00.123Z'",
        "'2026-01-01 00:00:00.123999'",
        "'2026-01-01t00:00:00,123z'",
        "'20260101T000000.123Z'",
        "'2026-01-01T05:30:00.123+05:30'",
        "'2025-12-31T19:00:00.123-0500'",
        "'2026-01-01T01:00:00.123+01:00[Europe/Berlin]'",
        "'2026-01-01 00:00:00.123 +0000 UTC'",
        "'2026-01-01 01:00:00.123 Europe/Berlin'",
        "'2026/1/1 0:00:00.123'",
        "'1.1.2026 00.00.00.123'",
        "'Thu, 01 Jan 2026 00:00:00.123 GMT'",
        "'January 1, 2026 12:00:00.123 AM'",
        "'12/31/2025 11:00:00.123 PM -01'",
        "'31-Dec-25 23:00:00.123-01:00'"
      })
  void oneInstantInAnySpelling(String written) {
    assertThat(time("'ts':" + written)).isEqualTo(NEW_YEAR + 123);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ts", "Time", "TIMESTAMP", "@timestamp", "DateTime", "date"})
  void findsTheTimeUnderItsUsualNames(String name) {
    assertThat(time("'" + name + "':1767225600")).isEqualTo(NEW_YEAR);
  }

  @Test
  void otherNumbersAreMilliseconds() {
    assertThat(time("'ts':1000")).isEqualTo(1000);
    assertThat(time("'ts':-1.5")).isEqualTo(-2);
    assertThat(time("'ts':5000000000")).isEqualTo(5_000_000_000L);
    assertThat(time("'ts':null")).isEqualTo(Decoded.RECORD_TIME);
  }

  @Test
  void settingsOverride() {
    assertThat(time("'ts':1.5", "input.time-unit=s")).isEqualTo(1500);
    assertThat(time("'ts':1767225600", "input.time-unit=ms")).isEqualTo(1_767_225_600);
    assertThat(time("'ts':46023.5", "input.time-unit=days")).isEqualTo(NEW_YEAR + 43_200_000);
    assertThat(time("'ts':'2026-01-01 01:00'", "input.time-zone=Europe/Berlin"))
        .isEqualTo(NEW_YEAR);
    assertThat(time("'ts':'2026-01-01T00:00Z'", "input.time-zone=Asia/Tokyo")).isEqualTo(NEW_YEAR);
    assertThat(time("'at':5,'ts':6", "input.time=at")).isEqualTo(5);
    assertThat(time("'date':'2026-01-01','time':'00:00:01'")).isEqualTo(NEW_YEAR + 1000);
  }

  @ParameterizedTest
  @CsvSource({
    "dd/MM/yyyy HH:mm:ss, 02/01/2026 03:00:00",
    "dd/MM/yyyy HH:mm, 2/1/2026 3:00",
    "MM/dd/yyyy, 01/02/2026 3:00 AM",
    "yyyyMMddHHmmss, 20260102030000",
    "dd-MM-yy HH:mmXXX, 02-01-26 04:00+01:00"
  })
  void followsAPattern(String pattern, String written) {
    assertThat(time("'ts':'" + written + "'", "input.time-format=" + pattern))
        .isEqualTo(NEW_YEAR + Duration.ofHours(27).toMillis());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "03/04/2026",
        "2026-02-30",
        "26-01-02",
        "2026-01-01 25:00",
        "10:00:00",
        "",
        "2026-01-01 x"
      })
  void neverGuesses(String written) {
    assertThat(reject("{'value':1,'ts':'" + written + "'}").message())
        .contains("input.time-format");
  }

  @Test
  void neverBendsAPattern() {
    assertThat(record("{'value':1,'ts':'30/02/2026'}", "input.time-format=dd/MM/yyyy"))
        .containsExactly("!bad-time");
    assertThat(record("{'value':1,'ts':'1/2/2026 03:15'}", "input.time-format=d/M/yyyy hh:mm"))
        .containsExactly("!bad-time");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time-format='%Y-%m-%d'",
        "time-format=YYYY-MM-DD",
        "time-zone=Mars",
        "time-unit=h",
        "encoding=klingon",
        "value=[a,a]",
        "time=[a,b,c,d,e,f,g]"
      })
  void refusesBadSettingsByName(String assignment) {
    assertThatThrownBy(() -> Settings.of("input." + assignment))
        .isInstanceOf(SettingsException.class)
        .hasMessageStartingWith("input." + assignment.substring(0, assignment.indexOf('=')));
  }
}
