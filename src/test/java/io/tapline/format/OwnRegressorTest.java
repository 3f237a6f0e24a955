package io.tapline.format;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.file;
import static io.tapline.format.Decoded.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Input;
import io.tapline.channel.Reject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value that {@code input.x} also names is left out of its own regressors. */
class OwnRegressorTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          json | {'a':1,'b':2,'c':3}                       | [a,b,c]        | [a,b,c]
          json | {'a':1,'b':2,'c':3}                       | [a,B,c]        | [A,b,C]
          json | {'v':[1,2,3]}                             | [v.0,v.1,v.2]  | v
          json | {'v':[1,2,3]}                             | [v.0,v.1,v.2]  | [V.00,v.1,v.2]
          json | {'name':'m','fields':{'a':1,'b':2,'c':3}} | [a,fields.b,c] | [fields.a,B,c]
          json | {'name':'m','fields':{'a':1,'b':2,'c':3}} | value          | [a,b,c]
          lp   | m a=1,b=2i,c=3                            | [a,b,c]        | [a,fields.b,C]
          lp   | m a=1,b=2i,state='run',c=3                | value          | [a,b,c]
          csv  | a,b,c~1,2,3                               | [a,b,c]        | [a,b,c]
          csv  | a,b,c~1,2,3                               | [a,2,C]        | [1,B,c]
          csv  | 1,2,3                                     | [1,2,3]        | [column1,2,3]
          csv  | site,a,b,c~north,1,2,3                    | value          | [a,b,c]
          """)
  void eachIsPredictedFromTheOthers(String type, String text, String value, String x)
      throws IOException {
    assertThat(numbers(read(type, text, value, x)))
        .containsExactly("1.0 x2[2.0, 3.0]", "2.0 x2[1.0, 3.0]", "3.0 x2[1.0, 2.0]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"json | {'a':1,'b':2}", "lp | m a=1,b=2", "csv | a,b~1,2"})
  void aValueWhoseOnlyXIsItselfHasItsOwnPast(String type, String text) throws IOException {
    assertThat(numbers(read(type, text, "a", "A"))).containsExactly("1.0");
    assertThat(numbers(read(type, text, "[a,b]", "a"))).containsExactly("1.0", "2.0 ref[1.0]");
    assertThat(numbers(read(type, text, "[a,b]", "[a]"))).containsExactly("1.0", "2.0 x1[1.0]");
  }

  @Test
  void soItIsInBlocks() throws IOException {
    String text = "{'a':[1,2],'b':[3,4],'c':[5,6]}";
    assertThat(lines(read("json", text, "[a,b]", "[A,b,c]")))
        .containsExactly(
            "a [1.0, 2.0] x2[3.0, 5.0, 4.0, 6.0]", "b [3.0, 4.0] x2[1.0, 5.0, 2.0, 6.0]");
    assertThat(lines(read("json", text, "[a,b]", "a")))
        .containsExactly("a [1.0, 2.0]", "b [3.0, 4.0] ref[1.0, 2.0]");
  }

  @Test
  void fieldsThatDifferOnlyInCaseStayApart() throws IOException {
    assertThat(lines(read("json", "{'t':1,'T':2}", "t", "T"))).containsExactly("t 1.0 ref[2.0]");
    assertThat(lines(read("csv", "t,T~1,2", "t", "T"))).containsExactly("t 1.0 ref[2.0]");
  }

  @Test
  void besideOtherValuesThatAreFoundXIsOnlyAnInput() throws IOException {
    assertThat(lines(read("csv", "a,b,c~1,2,3", "value", "[a,b]")))
        .containsExactly("c 3.0 x2[1.0, 2.0]");
    assertThat(lines(read("lp", "m a=1,b=2,c=3", "value", "[a,b]")))
        .containsExactly("m/c 3.0 x2[1.0, 2.0]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          json | {'a':1,'b':'ERR','c':3} | [a,b,c]       | [a,b,c] | field 'b'
          json | {'v':[1,'ERR',3]}       | [v.0,v.1]     | v       | field 'v.1'
          lp   | m a=1,b=ERR,c=3         | [a,b,c]       | [a,b,c] | field 'b'
          csv  | a,b,c~1,ERR,3           | [a,b,c]       | [a,b,c] | column 'b'
          """)
  void aBadCellIsItsOwnBadValueAndTheBadXOfTheOthers(
      String type, String text, String value, String x, String cell) throws IOException {
    List<Reject> rejects = read(type, text, value, x).stream().map(Reject.class::cast).toList();
    for (int i = 0; i < rejects.size(); i++) {
      assertThat(rejects.get(i).reason().code()).isEqualTo(i == 1 ? "bad-value" : "bad-x");
      assertThat(rejects.get(i).message()).contains(i == 1 ? "' is 'ERR'" : cell + ", is 'ERR'");
    }
    assertThat(rejects).hasSameSizeAs(value.split(",", -1));
  }

  /** A tilde stands for a line break. */
  private List<Input> read(String type, String text, String value, String x) throws IOException {
    return file(
        folder.resolve("data." + type),
        bytes(text.replace('~', '\n')),
        "input.value=" + value,
        "input.x=" + x,
        "input.format=" + (type.equals("lp") ? "influx" : "json"));
  }

  private static List<String> numbers(List<Input> inputs) {
    return lines(inputs).stream().map(line -> line.substring(line.indexOf(' ') + 1)).toList();
  }
}
