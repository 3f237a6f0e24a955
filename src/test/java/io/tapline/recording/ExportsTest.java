package io.tapline.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.channel.Input;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.format.Decoded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files made up after real exports. None may be misread in silence. */
class ExportsTest {
  private static final Path CASES = Path.of("src/test/resources/cases");

  private final List<String> notes = new ArrayList<>();

  @TempDir Path folder;

  /** Gives the count of inputs, and the first and the last ones. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dropped-sparse.txt          | 28 | wind@1772445600000 5.0; wave@1772445600000 1.0 | wind@1772459400000 7.0 |
          dropped-percent.csv         |  8 | Temp@1772445600000 12.5; Load@1772445600000 45.0 | Load@1772445780000 48.0 |
          units-in-cells.csv          |  3 | Temp@1772445600000 12.5 | Temp@1772445720000 12.7 |
          header-preamble.lvm         |  8 | Force 10.5; Stroke 2.25 | Stroke 5.25 |
          header-third-row.dat        |  8 | RECORD@1772445600000 0.0; AirT_Avg@1772445600000 4.0 | AirT_Avg@1772456400000 5.5 |
          header-third-row-reject.dat | 12 | RECORD@1772445600000 0.0; AirT_Min@1772445600000 4.0 | AirT_Max@1772456400000 7.5 |
          header-second-row.csv       | 10 | X 0.0; CH1 0.5 | CH1 0.9 |
          header-hash-column.csv      |  5 | Temp, °C@1773482400000 8.0 | Temp, °C@1773483600000 9.0 |
          header-same-names.csv       |  8 | Voltage (V)@0 1.0; Voltage (V)_3@0 9.0 | Voltage (V)_3@1500 9.3 |
          time-range-columns.csv      |  8 | table@1772445600000 0.0; _value@1772445600000 21.0 | _value@1772445780000 21.3 |
          time-two-columns.csv        |  3 | VarValue@1773482400000 180.1 | VarValue@1773482420000 180.3 |
          time-compact.csv            |  3 | value@1772445600000 5.0 | value@1772445720000 7.0 |
          time-in-parts.txt           |  8 | WSPD@1772445600000 6.0 | PRES@1772447400000 1015.5 |
          time-in-parts.txt           |  8 | WSPD@1772445600000 6.0 | PRES@1772447400000 1015.5 | input.time=[YY, MM, DD, hh, mm]
          time-headerless.csv         |  4 | value@1772445600000 0.03 | value@1772456400000 0.06 |
          time-headerless.csv         |  8 | column1 1.7724456E9 | column2 0.06 | input.time=none
          time-midnight.csv           |  4 | Temp@86398000 1.5 | Temp@86400000 1.7; Temp@86401000 1.8 |
          time-24h.csv                |  3 | Level@1773442800000 1.5; Level@1773446400000 1.6 | Level@1773450000000 1.7 |
          time-24h.csv                |  3 | Level@1773442800000 1.5; Level@1773446400000 1.6 | Level@1773450000000 1.7 | input.time-format=yyyy-MM-dd HH:mm
          time-clock-change.csv       |  6 | value@1792884600000 1.0 | value@1792890000000 4.0; value@1792891800000 5.0; value@1792893600000 6.0 | input.time-zone=Europe/Berlin
          merged-numeric-id.csv       | 16 | 1/temp@1772445600000 20.0 | 2/rh@1772445780000 55.0 | input.channel=node
          merged-sorted.csv           |  8 | state@1772445600000 20.0 | state@1772445780000 900.3 | input.channel=none
          quality-bad.jsonl           |  4 | oven@1772445600000 180.0 | !bad-quality; oven@1772445603000 183.0 |
          on-off.jsonl                |  3 | door@1772445600000 0.0; door@1772445601000 1.0 | door@1772445602000 0.0 |
          connect-decimal.jsonl       |  2 | oven 180.5 | oven 180.51 |
          first-line-cut.jsonl        |  3 | !malformed; a@3 2.0 | a@4 3.0 |
          array-phases.jsonl          |  8 | 0@1772445600000 40.0 | 1@1772445780000 703.0 | input.each=ENERGY.Power
          merged-metrics.jsonl        |  8 | oven/temp@1772445600000 180.0 | oven/fan@1772445603000 903.0 | input.channel=name
          nested-readings.jsonl       |  6 | L1.Oven.Temp@1772445600000 180.0 | L1.Oven.Fan@1772445603000 903.0 | input={each: values, channel: id, value: v, time: t}
          """)
  void isReadRightly(String file, int count, String first, String last, String setting) {
    assertThat(Decoded.lines(read(CASES.resolve(file), setting)))
        .hasSize(count)
        .startsWith(first.split("; "))
        .endsWith(last.split("; "));
  }

  @ParameterizedTest
  @CsvSource({
    "merged-sorted.csv, entity_id",
    "merged-same-time.csv, Register",
    "merged-numeric-id.csv, node"
  })
  void severalSensorsInATableStopTheRun(String file, String column) {
    assertThatThrownBy(() -> read(CASES.resolve(file)))
        .isInstanceOf(TaplineException.class)
        .hasMessageContainingAll('"' + column + '"', "input.channel");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          merged-metrics.jsonl    | 'name' tells apart; name that in input.channel |
          merged-sensor-id.jsonl  | 'sensor_id' tells apart; name that in input.channel |
          time-field-absent.jsonl | no field 'receivedAt', which input.time names | input.time=receivedAt
          time-newest-first.csv   | input.reorder |
          array-phases.jsonl      | 'ENERGY.Power.0' | input.value=ENERGY.Power
          header-preamble.lvm     | header on line 22; no time (input.time names one); channels "Force", "Stroke"; left out |
          time-two-columns.csv    | time from "TimeString", first 2026-03-14T10:00:00Z |
          time-two-columns.csv    | "Time_ms" (another time) |
          """)
  void isToldOfOnce(String file, String note, String setting) {
    read(CASES.resolve(file), setting);
    assertThat(notes).filteredOn(text -> text.contains(note)).as("%s", notes).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "hint-wrong-field.jsonl | such as 'after.reading'",
        "nested-readings.jsonl | such as 'v', and input.each to the list 'values'"
      })
  void aRejectNamesTheSettingThatWorks(String file, String hint) {
    assertThat(((Reject) read(CASES.resolve(file)).getFirst()).message()).endsWith(hint);
  }

  @Test
  void aNoBreakSpaceInSettingsIsNamed() {
    assertThatThrownBy(() -> Settings.load(CASES.resolve("settings-nbsp.yaml"), List.of()))
        .hasMessageContaining("no-break space on line 2");
  }

  @Test
  void aSecondSensorFarDownASortedFileStopsTheRun() {
    for (String label : List.of("room", "7")) {
      String rows =
          IntStream.range(0, 2000)
              .mapToObj(n ->
                  "%s%d,%d,%d.5,%d\n"
                      .formatted(label, n / 1000, n % 1000 * 7 + n / 1000, n % 13, n))
              .collect(Collectors.joining());
      assertThatThrownBy(() -> table("where,ts,level,flow\n" + rows))
          .hasMessageContaining("\"where\"");
    }
  }

  @Test
  void aStateOrAFinerClockIsNoSensorsName() throws IOException {
    String rows =
        IntStream.range(0, 400)
            .mapToObj(n ->
                "%d,%d,%s,%s\n"
                    .formatted(
                        n / 4,
                        n % 4 * 250,
                        n / 50 % 2 == 0 ? "run" : "stop",
                        n / 50 % 2 * 90 + Math.sin(n / 3.0)))
            .collect(Collectors.joining());
    assertThat(table("ts,millis,state,value\n" + rows)).hasSize(400);
  }

  @Test
  void whatIsGuessedCanBeOverruled() throws IOException {
    assertThat(Decoded.lines(table("a:b\n\n10:20\n1:2\n", "input.header=3", "input.separator=':'")))
        .containsExactly("10 1.0", "20 2.0");
    assertThat(Decoded.lines(table("ERR,ERR\n1,2\n", "input.header=none")))
        .containsExactly("column1 1.0", "column2 2.0");
  }

  @Test
  void numbersOfSeveralUnitsAreNotMixed() throws IOException {
    assertThat(Decoded.lines(table("ts,a,power\n1,1,900 W\n2,2,1.2 kW\n")))
        .containsExactly("a@1 1.0", "a@2 2.0");
    assertThat(notes.getLast()).contains("\"power\" (text)");
  }

  @Test
  void datesInDigitsAreDates() throws IOException {
    for (String digits : List.of("2026030210", "202603021000", "20260302100000000")) {
      assertThat(Decoded.lines(table("time,value\n" + digits + ",1\n")))
          .containsExactly("value@1772445600000 1.0");
    }
  }

  @Test
  void aTableHasQualitiesAndTagsToo() throws IOException {
    List<Input> inputs =
        table(
            "site,q,a\nx,192,1\nx,0,2\n",
            "output.keep=[site]",
            "input.quality={field: q, good: [192]}");
    assertThat(Decoded.lines(inputs)).containsExactly("a 1.0", "!bad-quality");
    assertThat(((Sample) inputs.getFirst()).origin().tags()).containsEntry("site", "x");
  }

  private List<Input> table(String text, String... settings) throws IOException {
    return read(Files.writeString(folder.resolve("data.csv"), text), settings);
  }

  private List<Input> read(Path file, String... settings) {
    List<Input> inputs = new ArrayList<>();
    Settings given =
        settings.length == 1 && settings[0] == null ? Settings.of() : Settings.of(settings);
    try (Recording recording = Recording.open(file.toString(), null, given.input(), () -> {})) {
      recording.read(inputs::add, notes::add);
    }
    return inputs;
  }
}
