package io.tapline.format.schema;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.kafka;
import static io.tapline.format.Decoded.lines;
import static io.tapline.format.schema.StandInRegistry.framed;
import static io.tapline.format.schema.Written.READING;
import static io.tapline.format.schema.Written.avro;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import io.tapline.channel.Input;
import io.tapline.config.Settings;
import io.tapline.format.KafkaRecord;
import io.tapline.format.input.RecordDecoder;
import io.tapline.recording.Recording;
import io.tapline.testing.Child;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemasTest {
  private static final String ONE = "{'channel':'p7','ts':5999,'value':71.5}";

  private static final String PLACE =
      "name: 'place.proto' syntax: 'proto3' message_type { name: 'Place' field { name: 'site' number: 1 type: TYPE_STRING } }";

  private static final String PROTO =
      """
      name: 'r.proto' syntax: 'proto3' dependency: ['place.proto', 'google/protobuf/timestamp.proto']
      message_type { name: 'Other' }
      message_type { name: 'Reading'
        field { name: 'place' number: 1 type_name: 'Place' }
        field { name: 'ts' number: 2 type_name: '.google.protobuf.Timestamp' }
        field { name: 'value' number: 3 type: TYPE_DOUBLE }
        field { name: 'x' number: 4 label: LABEL_REPEATED type: TYPE_SINT32 } }\
      """;

  @AutoClose private final StandInRegistry registry = new StandInRegistry();
  @TempDir Path folder;

  SchemasTest() throws IOException {
    registry.put("/schemas/ids/1", "AVRO", READING);
  }

  @Test
  void avroSchemasMayEvolveAndReferToOthers() throws IOException {
    String money =
        "{'type':'fixed','name':'Money','size':2,'logicalType':'decimal','precision':4,'scale':2}";
    String later =
        "{'type':'record','name':'R','fields':[{'name':'more','type':{'type':'map','values':{'type':'array','items':'int'}}},"
            + "{'name':'value','type':['null',%s]},{'name':'date','type':{'type':'int','logicalType':'date'}},{'name':'channel','type':'long'}]}";
    registry.put("/subjects/Money/versions/1", "AVRO", money.replace('\'', '"'));
    registry.put("/schemas/ids/2", "AVRO", later.formatted("'Money'").replace('\'', '"'), "Money");
    String datum = "{'more':{'a':[1,2]},'value':%s,'date':1,'channel':9007199254740993}";

    assertThat(decode(null, framed(1, avro(READING, ONE)))).containsExactly("p7@5 71.5");
    assertThat(
            decode(
                null,
                framed(
                    2,
                    avro(later.formatted(money), datum.formatted("{'Money':'\\u0001\\u0000'}")))))
        .containsExactly("9007199254740993@86400000 2.56");
    assertThat(decode(null, framed(2, avro(later.formatted(money), datum.formatted("null")))))
        .containsExactly("!bad-value");
  }

  @Test
  void keysGuidsHeadersAndJsonSchemaAreRead() throws IOException {
    registry.put("/schemas/ids/3", "AVRO", "\"string\"");
    registry.put("/schemas/ids/4", "JSON", "{}");
    registry.put("/schemas/guids/00000000-0000-0001-0000-000000000002", "AVRO", READING);
    byte[] guid = ByteBuffer.allocate(17).put((byte) 1).putLong(1).putLong(2).array();

    assertThat(decode(framed(3, avro("'string'", "'k'")), framed(4, bytes("{'value':1}"))))
        .containsExactly("k@42 1.0");
    assertThat(decode(framed(9, bytes("?")), framed(4, bytes("{'value':1}"))))
        .containsExactly("!unknown-schema");
    assertThat(decode(framed(9, bytes("?")), framed(1, avro(READING, ONE))))
        .containsExactly("p7@5 71.5");
    assertThat(
            lines(
                inputs(
                    kafka(null, avro(READING, ONE), Map.of("__value_schema_id", guid)),
                    "input.format=avro",
                    registry.setting())))
        .containsExactly("p7@5 71.5");
    assertThat(
            lines(
                inputs(kafka(framed(8, bytes("'k'")), framed(4, bytes("{'value':1}")), Map.of()))))
        .containsExactly("k@42 1.0");
    assertThat(decode(null, bytes("{'channel':'a','control':'reset'}"))).containsExactly("a RESET");
    assertThat(decode(null, bytes(ONE))).containsExactly("!wrong-format");
  }

  @Test
  void protobufComesFromTheRegistryOrFromADescriptorSet() throws Exception {
    FileDescriptorProto place = Written.file(PLACE);
    FileDescriptorProto file = Written.file(PROTO);
    ProtobufFiles linker = new ProtobufFiles();
    linker.add("place.proto", place);
    FileDescriptor linked = linker.add("r.proto", file);
    Descriptor type = linked.findMessageTypeByName("Reading");
    byte[] full =
        Written.protobuf(
            type, "place {site: 'a'} ts {seconds: 1 nanos: 2000000} value: 3 x: [-1, 2]");
    byte[] zero = Written.protobuf(type, "place {site: 'a'}");
    registry.put("/schemas/ids/5", "PROTOBUF", "syntax = ...");
    registry.put(
        "/schemas/ids/5?format=serialized",
        "PROTOBUF",
        Base64.getEncoder().encodeToString(file.toByteArray()),
        "place.proto");
    registry.put(
        "/subjects/place.proto/versions/1?format=serialized",
        "PROTOBUF",
        Base64.getEncoder().encodeToString(place.toByteArray()));
    Path set =
        Files.write(
            folder.resolve("r.desc"),
            FileDescriptorSet.newBuilder().addFile(place).addFile(file).build().toByteArray());
    String format = "input={format: protobuf, channel: place.site}";

    for (String source : List.of(registry.setting(), "input.schema=" + set)) {
      assertThat(lines(inputs(null, second(full), format, source)))
          .containsExactly("a@1002 3.0 x2[-1.0, 2.0]");
      assertThat(lines(inputs(null, second(zero), format, source))).containsExactly("a@42 0.0");
      assertSurvivesDamage(second(full), format, source);
    }
    assertThat(lines(inputs(null, zero, format, "input.schema=" + set)))
        .containsExactly("!wrong-format");
    assertThat(lines(inputs(null, zero, format, "input.schema=" + set, "input.message=Reading")))
        .containsExactly("a@42 0.0");
  }

  @Test
  void aLocalAvroSchemaTakesBareAndFramedRecords() throws IOException {
    String[] settings = {
      "input.format=avro", "input.schema=" + Files.writeString(folder.resolve("r.avsc"), READING)
    };
    assertThat(lines(inputs(null, avro(READING, ONE), settings))).containsExactly("p7@5 71.5");
    assertThat(lines(inputs(null, framed(7, avro(READING, ONE)), settings)))
        .containsExactly("p7@5 71.5");
    assertThat(lines(inputs("k", avro(READING, "{'channel':'','ts':0,'value':0}"), settings)))
        .containsExactly("k@0 0.0");
    assertSurvivesDamage(avro(READING, ONE), settings);
  }

  @Test
  void aRegistryThatIsAwayIsWaitedForAndItsPasswordIsNotTold() throws IOException {
    List<String> warnings = new CopyOnWriteArrayList<>();
    Settings settings = Settings.of("input.format=avro", registry.setting());
    KafkaRecord record = kafka(null, framed(1, avro(READING, ONE)), Map.of());
    registry.isDown = true;
    try (RecordDecoder decoder = new RecordDecoder(settings, warnings::add)) {
      Child.until("three tries", () -> decoder.isReady(record) || registry.requests.get() >= 3);
      assertThat(decoder.isReady(record)).isFalse();
      registry.isDown = false;
      List<Input> inputs = new ArrayList<>();
      decoder.decode(record, inputs::add);
      assertThat(lines(inputs)).containsExactly("p7@5 71.5");
    }
    assertThat(warnings).singleElement().asString().contains("waiting for the schema registry");
    assertThat(warnings + settings.input().toString()).doesNotContain(StandInRegistry.PASSWORD);
    assertThatThrownBy(() -> Settings.of("input.registry.url=http://me:s3cret@host"))
        .message()
        .doesNotContain("s3cret");
  }

  @Test
  void aFloodOfUnknownIdsDoesNotFloodTheRegistryNorHideAKnownOne() throws IOException {
    List<Input> inputs = new ArrayList<>();
    try (RecordDecoder decoder =
        new RecordDecoder(Settings.of("input.format=avro", registry.setting()), _ -> {})) {
      for (int n = 0; n < 20_000; n++) {
        decoder.decode(
            kafka(null, framed(n % 2 == 0 ? 7 : 5000 + n, new byte[1]), Map.of()), inputs::add);
      }
      decoder.decode(kafka(null, framed(1, avro(READING, ONE)), Map.of()), inputs::add);
    }
    assertThat(lines(inputs))
        .endsWith("p7@5 71.5")
        .filteredOn("!unknown-schema"::equals)
        .hasSize(20_000);
    assertThat(registry.requests.get()).isLessThan(1000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
  void aContainerFileIsReadWholeOrRefused(String codec) throws IOException {
    Schema schema = new Schema.Parser().parse(READING);
    Path file = folder.resolve("export");
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.fromString(codec)).create(schema, file.toFile());
      for (int n = 0; n < 3; n++) {
        writer.append(Written.datum(schema, ONE));
        writer.sync();
      }
    }
    List<Input> inputs = new ArrayList<>();
    Recording.read(file.toString(), Settings.of().input(), inputs::add);
    assertThat(lines(inputs)).hasSize(3).containsOnly("p7@5 71.5");

    byte[] whole = Files.readAllBytes(file);
    for (int lost : new int[] {3, 20}) {
      Files.write(file, Arrays.copyOf(whole, whole.length - lost));
      assertThatThrownBy(() -> Recording.read(file.toString(), Settings.of().input(), _ -> {}))
          .hasMessageContaining("cut off");
    }
  }

  @Test
  void aFormatWithNoSchemaIsRefused() throws IOException {
    assertThatThrownBy(() -> inputs(null, new byte[1], "input.format=avro"))
        .hasMessageContaining("input.registry.url");
    Path junk = Files.writeString(folder.resolve("junk"), "{");
    for (String format : List.of("avro", "protobuf")) {
      assertThatThrownBy(
              () -> inputs(null, new byte[1], "input.format=" + format, "input.schema=" + junk))
          .hasMessageStartingWith("input.schema is no");
    }
  }

  /** Framed as the file's second message. */
  private static byte[] second(byte[] message) {
    return framed(
        5,
        ByteBuffer.allocate(2 + message.length).put((byte) 2).put((byte) 2).put(message).array());
  }

  private static void assertSurvivesDamage(byte[] record, String... settings) {
    Random random = new Random(1);
    try (RecordDecoder decoder = new RecordDecoder(Settings.of(settings), _ -> {})) {
      for (int n = 0; n < 3000; n++) {
        byte[] damaged = Arrays.copyOf(record, random.nextInt(6, record.length + 3));
        for (int edits = random.nextInt(4); edits > 0; edits--) {
          damaged[random.nextInt(record[0] == 0 ? 5 : 0, damaged.length)] = (byte) random.nextInt();
        }
        List<Input> inputs = new ArrayList<>();
        decoder.decode(kafka(null, damaged, Map.of()), inputs::add);
        assertThat(inputs).isNotEmpty();
      }
    }
  }

  private List<String> decode(byte[] key, byte[] value) {
    return lines(inputs(kafka(key, value, Map.of()), "input.format=avro", registry.setting()));
  }
}
