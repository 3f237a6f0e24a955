package io.tapline.format;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.kafka;
import static io.tapline.format.Decoded.keyed;
import static io.tapline.format.Decoded.lines;
import static io.tapline.format.Decoded.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.tapline.channel.Origin;
import io.tapline.channel.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Envelopes, qualities, keys and tags, and the corners of the producers' own specifications. */
class PlantRecordsTest {
  private static final String INFLUX = "input.format=influx";

  @Test
  void kepwaresEntriesAreReadWithTheirEnvelope() {
    assertThat(
            record(
                "{'timestamp':9,'plc':'a','values':[{'id':'t','v':1,'q':true,'t':5},{'id':'u','v':2,'q':false},{'id':'w','v':3}]}",
                "input={each: values, channel: [plc, id], value: v, quality: {field: q, good: [true]}}"))
        .containsExactly("a/t@9 1.0", "!bad-quality", "a/w@9 3.0");
  }

  @Test
  void opcUaFieldsAreNamedByTheirPlace() {
    String message =
        "{'PublisherId':'p','Messages':[{'DataSetWriterId':1,'Timestamp':7,'Payload':{'Temp':{'Value':21.5},'Rpm':900,"
            + "'Off':{'StatusCode':{'Code':2147483648}}}},{'DataSetWriterId':2,'Payload':{'Temp':{'Value':3,'StatusCode':0}}}]}";
    assertThat(
            record(
                message,
                "input={each: Messages.Payload, channel: DataSetWriterId, quality: {field: StatusCode, good: [0]}}"))
        .containsExactly("1/Temp@7 21.5", "1/Rpm@7 900.0", "!bad-quality", "2/Temp@42 3.0");
  }

  @Test
  void besideAListAControlWorksAndAnyOtherRecordIsRejected() {
    assertThat(record("{'channel':'a','control':'reset'}", "input.each=values"))
        .containsExactly("a RESET");
    assertThat(Decoded.reject("{'other':[]}", "input.each=values").message())
        .contains("input.each");
    assertThat(record("{'values':[]}", "input.each=values")).isEmpty();
  }

  @Test
  void aBadQualityKeepsTheReferenceInStep() {
    assertThat(record("{'value':1,'x':2,'quality':'BadNotConnected'}"))
        .containsExactly("!bad-quality", "value@42 skip 2.0");
    assertThat(record("{'value':1,'quality':'bad'}", "input.quality.field=none"))
        .containsExactly("value@42 1.0");
  }

  @Test
  void theTopicTheKeyAndHeadersCanNameAChannel() {
    for (String value : List.of("{'value':1}", "1")) {
      KafkaRecord record = kafka(bytes("k"), bytes(value), Map.of("site", bytes("s")));
      assertThat(lines(inputs(record, "input.channel=[$topic, $header.site, $key]")))
          .containsExactly("samples/s/k@42 1.0");
    }
    assertThat(record("{'value':1}", "input.channel=$header.site")).containsExactly("!bad-channel");
  }

  @Test
  void namelessRecordsOfSeveralTopicsStayApart() {
    assertThat(record("1")).containsExactly("value@42 1.0");
    assertThat(record("1", "kafka.input=[samples, more]")).containsExactly("samples@42 1.0");
    assertThat(record("{'a':1}", "kafka.input-pattern=s.*", "input.value=[a]"))
        .containsExactly("samples/a@42 1.0");
    assertThat(keyed("k", "1", "kafka.input=[samples, more]")).containsExactly("k@42 1.0");
  }

  @Test
  void keptFieldsBecomeTags() {
    String keep = "output.keep=[site, unit, $topic, absent]";
    assertThat(tags("{'site':7,'unit':'a b','value':1}", keep))
        .containsExactly(entry("site", "7"), entry("unit", "a b"), entry("$topic", "samples"));
    assertThat(tags("m,site=x v=1,unit='l\\'s'", keep, INFLUX))
        .contains(entry("site", "x"), entry("unit", "l\"s"));
  }

  @Test
  void aTimeMayComeInParts() {
    assertThat(record("{'y':2026,'m':3,'d':2,'h':10,'value':1}", "input.time=[y, m, d, h]"))
        .containsExactly("value@1772445600000 1.0");
  }

  @Test
  void theRecordsOwnTimeSettlesAnHourThatRepeats() {
    byte[] value = bytes("{'ts':'2026-10-25 02:30','value':1}");
    for (long time : new long[] {1_792_888_200_000L, 1_792_891_800_000L}) {
      KafkaRecord record = new KafkaRecord(null, value, time + 900, Origin.NONE);
      assertThat(lines(inputs(record, "input.time-zone=Europe/Berlin")))
          .containsExactly("value@" + time + " 1.0");
    }
  }

  @Test
  void senMlKeepsUnitsAndSumsApart() {
    assertThat(record("[{'bn':'d','bu':'%RH','v':20},{'u':'lon','v':24.3},{'t':0,'v':21}]"))
        .containsExactly("d/%RH@42 20.0", "d/lon@42 24.3", "d/%RH@42 21.0");
    assertThat(
            record(
                "[{'n':'a','u':'V','v':1},{'n':'a','u':'A','v':2},{'n':'b','u':'W','v':3,'s':4}]"))
        .containsExactly("a/V@42 1.0", "a/A@42 2.0", "b@42 3.0", "b/sum@42 4.0");
    assertThat(record("[{'n':'a','u':'V','v':1}]", "input.channel=[n, u]"))
        .containsExactly("a/V@42 1.0");
  }

  @Test
  void senMlThatMustBeUnderstoodIsRejectedWhole() {
    assertThat(Decoded.reject("[{'n':'a','v':1},{'n':'a','v':2,'scale_':10}]").message())
        .contains("scale_");
    assertThat(record("[{'n':'a','v':1,'bver':11}]")).containsExactly("!malformed");
  }

  @Test
  void connectsLogicalTypesAndKeysAreUndone() {
    String record =
        "{'schema':{'type':'struct','fields':[{'field':'ts','name':'%s'}]},'payload':{'ts':%d,'value':1}}";
    assertThat(record(record.formatted("org.apache.kafka.connect.data.Date", 2)))
        .containsExactly("value@172800000 1.0");
    assertThat(record(record.formatted("org.apache.kafka.connect.data.Timestamp", 1_000_000_000)))
        .containsExactly("value@1000000000 1.0");
    assertThat(record(record.formatted("io.debezium.time.MicroTimestamp", 5999)))
        .containsExactly("value@5 1.0");
    assertThat(
            record(
                "{'schema':{'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'1'}},'payload':'/w=='}"))
        .containsExactly("value@42 -0.1");
    for (String key :
        List.of(
            "\"a/7\"",
            "{\"schema\":{},\"payload\":\"a/7\"}",
            "{\"schema\":{},\"payload\":{\"s\":\"a\",\"n\":7}}")) {
      assertThat(keyed(key, "1")).containsExactly("a/7@42 1.0");
    }
    assertThat(keyed("\"7 inch", "1")).containsExactly("\"7 inch@42 1.0");
  }

  @Test
  void lineProtocolIsReadAsTelegrafWritesIt(@TempDir Path folder) throws IOException {
    assertThat(record("m v=1 631152000000000000\nm v=1 5000000", INFLUX))
        .containsExactly("m/v@631152000000 1.0", "m/v@5 1.0");
    assertThat(record("m,p=\\\\srv\\share v=1\nm,p=C:\\\\ drive v=2\nm,p=C:\\\\ v=3", INFLUX))
        .containsExactly(
            "m/p=\\\\srv\\share/v@42 1.0", "m/p=C:\\ drive/v@42 2.0", "m/p=C:\\/v@42 3.0");
    String broken = "m note='a\r\nm v=9\n',v=1 1000000\nm s='open\nm v=2 2000000";
    List<String> expected = List.of("m/v@1 1.0", "!malformed", "m/v@2 2.0");
    assertThat(record(broken, INFLUX)).isEqualTo(expected);
    assertThat(lines(Decoded.file(folder.resolve("a.lp"), bytes(broken)))).isEqualTo(expected);
  }

  private static Map<String, String> tags(String text, String... settings) {
    return ((Sample) inputs(null, bytes(text), settings).getFirst()).origin().tags();
  }
}
