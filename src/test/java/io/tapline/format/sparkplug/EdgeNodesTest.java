package io.tapline.format.sparkplug;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.kafka;
import static io.tapline.format.Decoded.lines;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Input;
import io.tapline.channel.Reject;
import io.tapline.config.Settings;
import io.tapline.order.Packet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EdgeNodesTest {
  private static final String FORMAT = "input.format=sparkplug";

  private final List<Input> out = new ArrayList<>();
  private EdgeNodes nodes = newNodes(1 << 20);

  @Test
  void aliasesAndSignsComeFromTheBirthAndSurviveARestore() {
    assertThat(
            send(
                "NBIRTH/n",
                1,
                "name: 'bdSeq' datatype: 4 long_value: 0",
                "name: 'Node Control/Rebirth' datatype: 11 boolean_value: false",
                "name: 't' alias: 1 datatype: 2 int_value: 65535",
                "name: 'u' alias: 2 datatype: 7 int_value: 4294967295",
                "name: 'state' alias: 3 datatype: 12 string_value: 'run'"))
        .containsExactly("g/n/t@1 -1.0", "g/n/u@1 4.294967295E9");
    Map<String, byte[]> saved = nodes.takeChanged();
    nodes = newNodes(1 << 20);
    saved.forEach(nodes::restore);

    assertThat(
            send(
                "NDATA/n",
                9,
                "alias: 1 timestamp: 8 int_value: 4294967294",
                "alias: 3 string_value: 'stop'",
                "alias: 2 is_null: true"))
        .containsExactly("g/n/t@8 -2.0", "!bad-value");
  }

  @Test
  void dataBeforeItsBirthIsRejectedAndANewBirthEndsOldAliases() {
    assertThat(send("DDATA/n/d", 1, "alias: 1 double_value: 1")).containsExactly("!no-birth");
    assertThat(((Reject) out.getFirst()).message())
        .contains("alias 1", "g/n/d", "before any BIRTH");
    send("DBIRTH/n/d", 2, "name: 'a' alias: 1 datatype: 10 double_value: 1");
    assertThat(send("DDATA/n/d", 3, "alias: 1 double_value: 2")).containsExactly("g/n/d/a@3 2.0");
    assertThat(send("DDATA/other/d", 3, "alias: 1 double_value: 2")).containsExactly("!no-birth");
    send("NBIRTH/n", 4, "name: 'b' alias: 1 datatype: 10 double_value: 1");
    assertThat(send("DDATA/n/d", 5, "alias: 1 double_value: 2")).containsExactly("!no-birth");
  }

  @Test
  void templatesAreOpenedAndQualityIsHeeded() {
    assertThat(
            send(
                "NDATA/n",
                1,
                "name: 'motor' template_value { metrics { name: 'rpm' datatype: 9 float_value: 1.5 } }",
                "name: 'a' double_value: 0 properties { keys: 'Quality' values { type: 3 int_value: 500 } }"))
        .containsExactly("g/n/motor/rpm@1 1.5", "!bad-quality");
  }

  @Test
  void commandsAndDeathsGiveNothingAndJunkIsRejected() {
    assertThat(send("NCMD/n", 1, "name: 'a' double_value: 1")).isEmpty();
    assertThat(inputs("spBv1.0/STATE/host", bytes("{'online':true}"), FORMAT)).isEmpty();
    assertThat(lines(inputs("spBv1.0/g/NDATA/n", bytes("junk!"), FORMAT)))
        .containsExactly("!malformed");
    assertThat(lines(inputs("p7", Payloads.of(1, ""), FORMAT))).containsExactly("!bad-channel");
    assertThat(lines(inputs(null, bytes("{'channel':'a','control':'reset'}"), FORMAT)))
        .containsExactly("a RESET");
  }

  @Test
  void birthsTakeNoMoreThanTheirMemory() {
    nodes = newNodes(1);
    send("NBIRTH/n", 1, "name: 'a' alias: 1 double_value: 1");
    assertThat(send("NBIRTH/m", 1, "name: 'a' alias: 1 double_value: 1"))
        .contains("!too-many-channels");
    assertThat(send("NDATA/n", 2, "alias: 1 double_value: 2")).containsExactly("g/n/a@2 2.0");
  }

  private EdgeNodes newNodes(long maxBytes) {
    return new EdgeNodes(Settings.of(FORMAT).input(), maxBytes, out::add, _ -> {});
  }

  private List<String> send(String subject, long time, String... metrics) {
    out.clear();
    Map<String, byte[]> headers = Map.of("mqtt.topic", bytes("spBv1.0/g/" + subject));
    inputs(kafka(null, Payloads.of(time, metrics), headers), FORMAT)
        .forEach(packet -> nodes.take((Packet) packet));
    nodes.flush();
    return lines(out);
  }
}
