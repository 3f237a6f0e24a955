package io.tapline.format;

import static io.tapline.format.Decoded.record;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricsTest {
  private static final String INFLUX = "input.format=influx";
  private static final String JSON =
      "{'fields':{'temp':71.5,'rpm':1450,'state':'run'},'name':'pump',"
          + "'tags':{'site':'a','id':'p7'},'timestamp':1767225600}";
  private static final String LINE =
      "pump,site=a,id=p7 temp=71.5,rpm=1450i,state='run' 1767225600000000000";

  @Test
  void eachNumericFieldIsAChannel() {
    List<String> expected =
        List.of(
            "pump/id=p7/site=a/temp@1767225600000 71.5",
            "pump/id=p7/site=a/rpm@1767225600000 1450.0");
    assertThat(record(JSON)).isEqualTo(expected);
    assertThat(record(JSON.replace("name", "measurement"))).isEqualTo(expected);
    assertThat(record("{'metrics':[" + JSON + "]}")).isEqualTo(expected);
    assertThat(record(LINE, INFLUX)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          input.value=temp          | input.x=[rpm]         | pump/id=p7/site=a/temp | 71.5 x1[1450.0]
          input.value=fields.temp   | input.channel=tags.id | p7                     | 71.5
          input.value=[rpm]         | input.channel=id      | p7/rpm                 | 1450.0
          input.channel=[name,site] | input.x=fields.rpm    | pump/a/temp            | 71.5 ref[1450.0]
          """)
  void settingsPickTagsAndFields(String one, String other, String channel, String reading) {
    String expected = channel + "@1767225600000 " + reading;
    assertThat(record(JSON, one, other)).containsExactly(expected);
    assertThat(record(LINE, one, other, INFLUX)).containsExactly(expected);
  }

  @Test
  void readsEscapesAndEveryTypeOfField() {
    assertThat(
            record(
                "my\\ pump\\,2,a\\=b=c\\ d,p=C:\\x t\\ 1=-1e1,s='a\\' b=1,c',u=7u,b=T,c=false",
                INFLUX))
        .map(line -> line.replace("my pump,2/a=b=c d/p=C:\\x/", "~"))
        .containsExactly("~t 1@42 -10.0", "~u@42 7.0", "~b@42 1.0", "~c@42 0.0");
  }

  @Test
  void aFaultCostsOnlyItsOwnLineOrField() {
    assertThat(
            record(
                "# note\r\na x=1,y=oops,z=3\n\nb\nc s='open\nd s='t'\ne v=2 5\nf v=1 x\n", INFLUX))
        .containsExactly(
            "a/x@42 1.0",
            "!bad-value",
            "a/z@42 3.0",
            "!malformed",
            "!malformed",
            "!no-value",
            "e/v@0 2.0",
            "!malformed");
  }
}
