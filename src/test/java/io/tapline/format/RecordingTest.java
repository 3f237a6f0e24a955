package io.tapline.format;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.file;
import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.lines;
import static io.tapline.format.Decoded.reject;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Timed;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.recording.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest {
  private static final List<String> CLEAN =
      List.of(
          "a@1768262400000 1234.5",
          "b@1768262400000 -2.0",
          "a@1768348800000 3.0",
          "b@1768348800000 0.25");

  @TempDir Path folder;

  private List<String> read(String name, String text, String... settings) throws IOException {
    return lines(file(folder.resolve(name), bytes(text), settings));
  }

  private List<String> table(String text, String... settings) throws IOException {
    return read("data.csv", text, settings);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time,a,b\n2026-01-13,1234.5,-2\n2026-01-14,3,0.25\n",
        "\uFEFFTime;a;b;\r\n13.01.2026;1.234,5;-2;\r\n;;;\r\n\r\n14.01.2026;3;0,25;\r\n",
        "sep=;\nDate;a;b\n13/1/2026;1\u00A0234,5;\u22122\n14/1/2026;3;2,5E-1",
        "Pump log, hall 2\nRate,1000\n\nwhen\ta\tb\r1/13/2026\t1,234.5\t(2)\r1/14/2026\t3\t.25\r",
        "Exported,2026-02-01\nRate,1000\nwhen,a,b\n,bar,l/s\n13 Jan 2026,'1,234.5',2-\n14 Jan 2026,3,0.25",
        ",Pump,\n'ts', 'a', 'b'\n'1768262400', '1234.5', '-2'\n'1768348800', '3', '0.25'\n",
        ",a,note,b,Date,Time\n0,1234.5,ok,-2,2026-01-13,00.00.00\n1,3,'a, b',0.25,2026-01-14,00.00.00\n",
        "# time a b\n  1768262400   1234.5  -2\n  1768348800   3  0.25\n",
        "channel|value|ts\na|1234.5|1768262400\nb|-2|1768262400\na|3|1768348800\nb|0.25|1768348800\n"
      })
  void aTableAsPeopleSaveItGivesTheCleanOnesSamples(String text) throws IOException {
    assertThat(table(text)).isEqualTo(CLEAN);
    assertThat(read("no-extension", text)).isEqualTo(CLEAN);
    assertThat(
            lines(
                file(
                    folder.resolve("wide.txt"),
                    text.replace('\'', '"').replace("\uFEFF", "").getBytes(UTF_16))))
        .isEqualTo(CLEAN);
  }

  @Test
  void aTableNeedsNoHeader() throws IOException {
    assertThat(table("1.5\n2\n")).containsExactly("value 1.5", "value 2.0");
    assertThat(table("1,5\n")).containsExactly("column1 1.0", "column2 5.0");
    assertThat(table("512 498\n")).containsExactly("column1 512.0", "column2 498.0");
    assertThat(table("level\n1,5\n2,25\n")).containsExactly("level 1.5", "level 2.25");
    assertThat(table("  1e+00\t  2e+00\t\n", "input.value=2", "input.x=column1"))
        .containsExactly("column2 2.0 ref[1.0]");
  }

  @Test
  void settingsPickColumns() throws IOException {
    String text = "ID,at,Temp,flow,x\np7,5,1,2,3\n";
    assertThat(
            table(
                text, "input.channel=id", "input.time=at", "input.value=temp", "input.x=[flow,x]"))
        .containsExactly("p7@5 1.0 x2[2.0, 3.0]");
    assertThat(table(text, "input.channel=id", "input.time=at"))
        .containsExactly("p7/Temp@5 1.0", "p7/flow@5 2.0", "p7/x@5 3.0");
    assertThat(table("Time (s),x,value\n0.5,1,2\n")).containsExactly("value@500 2.0 ref[1.0]");
  }

  @Test
  void aBadCellCostsOnlyItsOwnSample() throws IOException {
    assertThat(
            table(
                "ts,a,b\n1,ERR,2\n2,,-200\n3,1,5,6\nTotal,1,2\n4,1,2\n5,1\n", "input.missing=-200"))
        .containsExactly(
            "!bad-value",
            "b@1 2.0",
            "!bad-value",
            "!bad-value",
            "!malformed",
            "!bad-time",
            "a@4 1.0",
            "b@4 2.0",
            "a@5 1.0",
            "!bad-value");
  }

  @Test
  void aFaultyFirstRowIsNotTakenForATitleOrUnits() throws IOException {
    assertThat(table("value\nNaN\n1\n")).containsExactly("!bad-value", "value 1.0");
    assertThat(table("nan\n1\n")).containsExactly("!bad-value", "value 1.0");
    assertThat(table("channel,value\na,ERR\nb,1\n")).containsExactly("!bad-value", "b 1.0");
    assertThat(table("1,ERR\n2,3\n")).startsWith("column1 1.0", "!bad-value");
  }

  @Test
  void joinsADateAndATimeOfDay() throws IOException {
    assertThat(table("Date,Time,a\n19700102,00:00:01,1\n")).containsExactly("a@86401000 1.0");
    assertThat(table("day,at,a\n1970-01-02,00:01,1\n")).containsExactly("a@86460000 1.0");
    assertThat(table("time,a\n00:00:01,1\n")).containsExactly("a@1000 1.0");
  }

  @Test
  void aSensorThatStartsLateIsStillRead() throws IOException {
    assertThat(table("date,a\n" + "1970-01-01,\n".repeat(500) + "1970-01-01,2\n"))
        .containsExactly("a@0 2.0");
    assertThat(table("a,b\n" + "1,\n".repeat(500) + "1,2\n")).hasSize(502).endsWith("b 2.0");
  }

  @Test
  void aLaterRowSettlesWhatEarlierOnesLeaveOpen() throws IOException {
    String open = "date;value\n" + "03/04/2026;1,234\n".repeat(1000);
    assertThat(table(open + "13/04/2026;0,5\n")).startsWith("value@1775174400000 1.234");
    assertThat(table(open + "04/13/2026;0.5\n")).startsWith("value@1772582400000 1234.0");
    assertThat(table(open, "input.time-format=dd/MM/yyyy", "input.decimal=comma"))
        .startsWith("value@1775174400000 1.234");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          date,value~03/04/2026,1~04/04/2026,2    | input.time-format
          ts;value~1;1,234~2;5,678                | input.decimal
          ts;value~1;1.234~2;987                  | input.decimal
          date,value~46023,1~46024,2              | input.time-unit
          pump,ts,value~a,1,1~b,1,2~a,2,1~b,2,2   | input.channel
          sensor,value~a,1~a,2~b,1~b,2            | input.channel
          ts,note~1,a~2,b                         | input.header
          ts,value                                | no usable sample
          ts,value~1,2~2,'3~3,4                   | quote
          """)
  void saysWhyATableCannotBeReadWithoutGuessing(String text, String cause) {
    assertThatThrownBy(() -> table(text.replace('~', '\n')))
        .isInstanceOf(TaplineException.class)
        .hasMessageContainingAll("data.csv", cause);
  }

  @Test
  void namesWhatIsMissing() {
    assertThatThrownBy(() -> table("a,b\n1,2\n", "input.value=c"))
        .hasMessageContainingAll("input.value", "\"c\"", "\"a\", \"b\"");
    assertThatThrownBy(
            () -> Recording.read(folder + "/absent.csv", Settings.of().input(), input -> {}))
        .isInstanceOf(TaplineException.class)
        .hasMessageContaining("absent.csv");
  }

  @Test
  void anotherEncodingHasToBeNamed() throws IOException {
    Path path = folder.resolve("old.csv");
    byte[] header = "°C\n1\n".getBytes(ISO_8859_1);
    assertThatThrownBy(() -> file(path, header)).hasMessageContaining("input.encoding");
    assertThat(lines(file(path, header, "input.encoding=windows-1252"))).containsExactly("°C 1.0");
    byte[] farDown = ("channel,value\n" + "a,1\n".repeat(9000) + "é,1\n").getBytes(ISO_8859_1);
    assertThatThrownBy(() -> file(path, farDown)).hasMessageContaining("input.encoding");
  }

  @Test
  void linesKeepTheirNumbersPastBlankAndOverlongOnes() throws IOException {
    String text =
        "\uFEFF{'val\r\n\r\n" + "x".repeat(3 * Limits.RECORD_BYTES) + "\r\n  \r{'value':1}\n2";
    List<Input> inputs = file(folder.resolve("data"), bytes(text));
    assertThat(lines(inputs)).containsExactly("!malformed", "!too-large", "value 1.0", "value 2.0");
    assertThat(inputs)
        .map(input -> input instanceof Reject reject ? reject.origin() : ((Timed) input).origin())
        .map(Origin::position)
        .containsExactly(1L, 3L, 5L, 6L);
  }

  @Test
  void readsIndentedJson() throws IOException {
    assertThat(
            read(
                "a.json",
                "[\n {\n 'value': 1},\n {'value': NaN},{'value':2,'channel':'\\udc00'}\n]"))
        .containsExactly("value 1.0", "!bad-value", "!bad-channel");
    assertThat(read("a.json", "{\n 'value': 1, 'channel': '😀'\n}\n{\n 'value': 2\n}"))
        .containsExactly("😀 1.0", "value 2.0");
    assertThat(read("a.json", "[\n {'bn':'a','v':1},\n {'v':2}\n]"))
        .containsExactly("a 1.0", "a 2.0");
    assertThatThrownBy(() -> read("a.json", "[\n {'value':1},\n {'val"))
        .hasMessageContaining("line 3");
  }

  @Test
  void anArrayOnOneLineMayBeLargerThanARecord() throws IOException {
    String element = "{'value':1,'pad':'" + "a".repeat(1000) + "'}";
    assertThat(read("a.json", "[" + (element + ",").repeat(5000) + element + "]"))
        .hasSize(5001)
        .containsOnly("value 1.0");
  }

  @Test
  void lineProtocolGoesByTheExtensionOrTheSetting() throws IOException {
    String text = "# comment\npump temp=1 5000000\n";
    assertThat(read("a.lp", text)).containsExactly("pump/temp@5 1.0");
    assertThat(read("a.txt", text, "input.format=influx")).containsExactly("pump/temp@5 1.0");
    assertThat(read("a.txt", text)).contains("!wrong-format");
    assertThat(table("value\n1\n", "input.format=influx")).containsExactly("value 1.0");
  }
}
