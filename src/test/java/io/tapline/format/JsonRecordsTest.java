package io.tapline.format;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.keyed;
import static io.tapline.format.Decoded.lines;
import static io.tapline.format.Decoded.record;
import static io.tapline.format.Decoded.reject;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Control;
import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.Settings;
import io.tapline.format.input.RecordDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecordsTest {
  @Test
  void readsTheThreeKindsOfSample() {
    assertThat(record("{'channel':'p7','ts':1767225600250,'value':71.5}"))
        .containsExactly("p7@1767225600250 71.5");
    assertThat(record("{'x':0.31,'value':0.12}")).containsExactly("value@42 0.12 ref[0.31]");
    assertThat(record("{'x':[1.2,'4',true],'value':3}"))
        .containsExactly("value@42 3.0 x3[1.2, 4.0, 1.0]");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {"'71.5',71.5", "71,71", "true,1", "false,0", "' 7e1 ',70", "-.5,-0.5", "1E+2,100"})
  void takesAnySpellingOfANumber(String written, double value) {
    assertThat(record("{'value':" + written + "}")).containsExactly("value@42 " + value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nan",
        "NaN",
        "-nan",
        "inf",
        "-Infinity",
        "null",
        "'NaN'",
        "1e999",
        "1e101",
        "-200",
        "'-200.0'",
        "''",
        "'12abc'",
        "'1,5'",
        "'0x10'",
        "'1d'",
        "{}"
      })
  void rejectsWhatIsNoReading(String written) {
    Reject reject = reject("{'channel':'p7','value':" + written + "}", "input.missing=[-200]");
    assertThat(reject.reason()).isEqualTo(Reason.BAD_VALUE);
    assertThat(reject.message()).contains("p7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                 | empty
          null                               | empty
          {'schema':null,'payload':null}     | empty
          {'channel':'p7','val               | malformed
          {'value':1                         | malformed
          {'value':1} trailing               | malformed
          {'value':1,}                       | malformed
          {value:1}                          | malformed
          71,5                               | malformed
          1 2                                | malformed
          hello                              | malformed
          pump,id=p7 temp=71.5               | wrong-format
          {}                                 | no-value
          []                                 | no-value
          [1,2]                              | no-value
          {'metrics':[]}                     | no-value
          {'value':[]}                       | no-value
          {'value':1,'ts':'noon'}            | bad-time
          {'value':1,'ts':1e30}              | bad-time
          {'value':1,'ts':{}}                | bad-time
          {'value':1,'channel':{}}           | bad-channel
          {'value':1,'channel':''}           | bad-channel
          {'value':1,'channel':null}         | bad-channel
          {'value':1,'x':[1,null]}           | bad-x
          {'value':1,'x':[[1],2]}            | bad-x
          {'value':1,'x':'a'}                | bad-x
          {'value':[1,2],'x':[1]}            | bad-x
          {'value':[1,2],'x':[[1],[1,2]]}    | bad-x
          {'channel':'a','control':'stop'}   | bad-control
          {'control':'freeze'}               | bad-channel
          """)
  void givesEachFaultItsReason(String text, String code) {
    assertThat(record(text))
        .filteredOn(line -> !line.contains(" skip "))
        .containsExactly("!" + code);
  }

  @Test
  void saysWhatAStrangeRecordLooksLike() {
    assertThat(lines(inputs("p7", null))).containsExactly("!empty");
    assertThat(reject("\0\0\0\0\1\2").message()).contains("Avro");
    assertThat(reject("pump temp=1").message()).contains("input.format: influx");
    assertThat(reject("{'ts':1,'temp':2}").message()).contains("input.value", "temp");
    assertThat(reject("{'value':1}", "input.format=influx").message()).contains("format: json");
  }

  @Test
  void namesTheChannelByTheKeyWhenNoFieldDoes() {
    assertThat(keyed("p7", " 71.5\n")).containsExactly("p7@42 71.5");
    assertThat(keyed("p7", "'71.5'")).containsExactly("p7@42 71.5");
    assertThat(keyed("p7", "\uFEFF{'value':1}\0")).containsExactly("p7@42 1.0");
    assertThat(keyed("p7", "{'channel':'a','value':1}")).containsExactly("a@42 1.0");
    assertThat(record("{'value':1}", "input.channel=id")).containsExactly("!bad-channel");
  }

  @Test
  void findsNestedFieldsInAnyCase() {
    String text = "{'Device':{'ID':7},'Timestamp':'1970-01-01 00:00:01','data':{'temp':71.5}}";
    assertThat(record(text, "input.channel=device.id", "input.value=data.temp"))
        .containsExactly("7@1000 71.5");
    assertThat(record("{'a.b':1,'c':[2,3]}", "input.value=[a.b,c.1]"))
        .containsExactly("a.b@42 1.0", "c.1@42 3.0");
    assertThat(record("{'T':1,'t':2}", "input.value=[t,T]"))
        .containsExactly("t@42 2.0", "T@42 1.0");
  }

  @Test
  void oneBadFieldCostsOnlyItsOwnSample() {
    assertThat(
            record(
                "{'site':'a','id':7,'temp':nan,'rpm':3}",
                "input.channel=[site,id]",
                "input.value=[temp,rpm,flow]"))
        .containsExactly("!bad-value", "a/7/rpm@42 3.0", "!no-value");
  }

  @Test
  void takesNamedFieldsAsRegressors() {
    String text = "{'flow':1,'rpm':2,'value':3}";
    assertThat(record(text, "input.x=[flow,rpm]")).containsExactly("value@42 3.0 x2[1.0, 2.0]");
    assertThat(record(text, "input.x=flow")).containsExactly("value@42 3.0 ref[1.0]");
    assertThat(record(text, "input.x=[flow,heat]")).containsExactly("!bad-x");
    assertThat(record("{'x':1,'y':2}", "input.value=[x,y]"))
        .containsExactly("x@42 1.0", "y@42 2.0");
  }

  @Test
  void opensEnvelopesAndArrays() {
    assertThat(record("{'schema':{'type':'struct','name':'a','fields':[]},'payload':{'value':1}}"))
        .containsExactly("value@42 1.0");
    assertThat(keyed("k", "{'schema':{},'payload':2}")).containsExactly("k@42 2.0");
    assertThat(record("{'schema':{},'payload':'{\\'value\\':3}'}")).containsExactly("value@42 3.0");
    assertThat(record("[{'value':1},7,{'value':null},{'value':2}]"))
        .containsExactly("value@42 1.0", "!no-value", "!bad-value", "value@42 2.0");
    assertThat(record("{'value':1}\n{'value':2}\n")).hasSize(2).doesNotContain("!malformed");
  }

  @Test
  void readsSenMl() {
    assertThat(
            record(
                "[{'bn':'p7:','bt':1767225600,'n':'temp','v':71.5},{'n':'temp','t':0.25,'v':71.6}]"))
        .containsExactly("p7:temp@1767225600000 71.5", "p7:temp@1767225600250 71.6");
    assertThat(
            record(
                "[{'bn':'a:','bv':10},{'n':'t','v':1,'t':-1},{'n':'door','vb':true},"
                    + "{'n':'label','vs':'hall'},{'n':'t','v':null},{'bn':'b','s':5}]"))
        .containsExactly("a:t@-958 11.0", "a:door@42 1.0", "!bad-value", "b/sum@42 5.0");
  }

  @Test
  void aControlHasATimeOnlyIfItNamesOne() {
    assertThat(record("{'channel':'p7','control':'freeze'}")).containsExactly("p7 FREEZE");
    assertThat(keyed("p7", "{'control':'Resume','ts':5}")).containsExactly("p7@5 RESUME");
    for (String setting :
        List.of("input.format=influx", "input.format=binary", "input.channel=id")) {
      assertThat(record("{'channel':'p7','control':'reset'}", setting)).containsExactly("p7 RESET");
    }
    assertThat(record("{'control':'auto','value':1}")).containsExactly("value@42 1.0");
  }

  @Test
  void aMuteHasALengthAndMayNameAGroup() {
    assertThat(inputs("key", bytes("{'group':'p1','control':'mute','for':'2h'}")))
        .singleElement()
        .isInstanceOfSatisfying(
            Control.class,
            mute ->
                assertThat(List.<Object>of(mute.channel(), mute.toGroup(), mute.length()))
                    .containsExactly("p1", true, Duration.ofHours(2)));
    for (String length : List.of("", ",'for':7200", ",'for':'soon'")) {
      assertThat(record("{'channel':'a','control':'mute'" + length + "}"))
          .containsExactly("!bad-control");
    }
  }

  @Test
  void keepsAnyUnicodeNameAndRefusesWhatIsNone() {
    assertThat(record("{'channel':'a\\'\\n<script>\\ud83d\\ude00😀','value':1}"))
        .containsExactly("a\"\n<script>😀😀@42 1.0");
    assertThat(record("{'channel':'a\\ud83d','value':1}")).containsExactly("!bad-channel");
    for (String rest : List.of("", ",'note':'\\n'")) {
      byte[] overlong =
          ("{'channel':'\u00C1\u00B0','value':1" + rest + "}")
              .replace('\'', '"')
              .getBytes(ISO_8859_1);
      assertThat(lines(inputs(null, overlong))).containsExactly("!bad-channel");
      byte[] elsewhere =
          ("{'unit':'\u00B0C','value':1" + rest + "}").replace('\'', '"').getBytes(ISO_8859_1);
      assertThat(lines(inputs(null, elsewhere))).containsExactly("value@42 1.0");
    }
  }

  @Test
  void theNameCacheNeverMixesChannelsUp() {
    RecordDecoder decoder = new RecordDecoder(Settings.of(), _ -> {});
    List<Input> inputs = new ArrayList<>();
    for (int i = 0; i < 60_000; i++) {
      decoder.decode(
          new KafkaRecord(bytes("s" + i % 30_000), bytes("1"), 0, Origin.NONE), inputs::add);
    }
    assertThat(inputs.stream().map(Input::channel).toList())
        .isEqualTo(IntStream.range(0, 60_000).mapToObj(i -> "s" + i % 30_000).toList());
  }
}
