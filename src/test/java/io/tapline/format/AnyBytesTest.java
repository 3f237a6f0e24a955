package io.tapline.format;

import static io.tapline.format.Decoded.bytes;
import static io.tapline.format.Decoded.file;
import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.lines;
import static io.tapline.format.Decoded.reject;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.tapline.channel.Block;
import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.config.OutputSettings;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.filter.Shape;
import io.tapline.format.input.RecordDecoder;
import io.tapline.format.output.OutputEncoder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits, and what holds for any input at all. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AnyBytesTest {
  private static final int MAX_REJECT_BYTES = 2048;
  private static final List<byte[]> SEEDS =
      List.of(
          bytes("{'channel':'p7','ts':1767225600250,'value':71.5,'x':[1e-3,'2',true]}"),
          bytes(
              "{'channel':'é\\n','time':'2026-01-01T00:00:00.5+01:00','value':[1,2],'x':[[1],[2]],'rate':8}"),
          bytes(
              "{'metrics':[{'name':'p','tags':{'b':'1','a':2},'fields':{'t':1.5,'s':'x'},'timestamp':1}]}"),
          bytes(
              "{'schema':{},'payload':[{'bn':'a','bt':1767225600,'n':'t','v':1},{'t':-1,'vb':false}]}"),
          bytes("{'channel':'a','control':'freeze','date':'13/04/2026 1:02 PM'}"),
          bytes("pump,id=p\\ 7 temp=71.5,rpm=1450i,s='a\\'b' 1767225600250000000\nb v=t"),
          BlocksTest.block("a", 4, 2, -1, 1, 2, 3, 4));
  private static final byte[] SYNTAX = bytes("{}[]:,'\\ \n=-+.e019/;\t");

  private static byte[] mutant(byte[] seed, SplittableRandom random) {
    byte[] bytes = seed.clone();
    for (int edits = random.nextInt(1, 4); edits > 0 && bytes.length > 0; edits--) {
      int at = random.nextInt(bytes.length);
      int other = random.nextInt(bytes.length);
      switch (random.nextInt(8)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at);
        case 1 ->
            System.arraycopy(
                bytes, other, bytes, at, Math.min(9, bytes.length - Math.max(at, other)));
        case 2, 3 -> bytes[at] = (byte) random.nextInt();
        default -> bytes[at] = SYNTAX[random.nextInt(SYNTAX.length)];
      }
    }
    return bytes;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "format=json",
        "format=influx",
        "format=binary",
        "time-format=yyyy-MM-dd",
        "x=[x.0,ts]"
      })
  void anyRecordGivesUsableInputsOrSmallRejects(String setting) {
    RecordDecoder decoder = new RecordDecoder(Settings.of("input." + setting), _ -> {});
    OutputEncoder encoder = new OutputEncoder(OutputSettings.DEFAULT);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 15_000; i++) {
      List<Input> inputs = new ArrayList<>();
      decoder.decode(
          new KafkaRecord(null, mutant(SEEDS.get(i % SEEDS.size()), random), 0, Origin.NONE),
          inputs::add);
      assertThat(inputs).isNotEmpty().allMatch(input -> isSound(input, encoder));
    }
  }

  private static boolean isSound(Input input, OutputEncoder encoder) {
    if (input instanceof Reject reject) {
      return encoder.encode(reject).length < MAX_REJECT_BYTES;
    }
    if (input instanceof Block block) {
      return block.x().length == block.values().length * block.shape().width()
          && DoubleStream.concat(Arrays.stream(block.values()), Arrays.stream(block.x()))
              .allMatch(Sample::isUsable);
    }
    return UTF_8.newEncoder().canEncode(input.channel())
        && (!(input instanceof Sample sample) || Sample.isUsable(sample.value()));
  }

  @Test
  void anyFileIsReadOrRefusedWithAMessage(@TempDir Path folder) throws IOException {
    List<byte[]> seeds =
        List.of(
            bytes("Title\n\nDate;Time;a;b\n13/04/2026;10:00;1,5;'2'\n14/04/2026;10:01;1.234,5;3\n"),
            bytes("channel,ts,value,x\na,1,2,3\n'b',2026-01-01,1.5,4\n"),
            bytes("# t v\n 1 2\n 3 4\n"),
            bytes("[\n {'value': 1,\n 'channel':'a'},\n{'n':'t','v':2}]\n"),
            BlocksTest.block("a", 4, 1, 0, 1));
    SplittableRandom random = new SplittableRandom(3);
    int read = 0;
    for (int i = 0; i < 800; i++) {
      try {
        read += file(folder.resolve("data"), mutant(seeds.get(i % seeds.size()), random)).size();
      } catch (TaplineException e) {
        assertThat(e.getMessage()).doesNotContain("\n", "Exception");
      }
    }
    assertThat(read).isGreaterThan(500);
  }

  static Stream<String> oversized() {
    return Stream.of(
        "{'value':1,'pad':'" + "a".repeat(Limits.RECORD_BYTES) + "'}",
        "[".repeat(100_000),
        "['\\n'," + "[".repeat(100_000),
        "{'value':[" + "0,".repeat(Limits.VALUES) + "0]}",
        "{'value':1,'x':[" + "0,".repeat(Shape.MAX_REGRESSORS) + "0]}",
        "{'value':1,'channel':'" + "a".repeat(Limits.NAME_BYTES + 1) + "'}",
        "{'name':'a','fields':{'a':1},'tags':{" + "'b':1,".repeat(100_000) + "'a':1}}");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("oversized")
  void pastALimitThereIsOneRejectAndLittleAllocation(String text) {
    byte[] bytes = bytes(text);
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = thread.getCurrentThreadAllocatedBytes();
    assertThat(lines(inputs(null, bytes))).containsExactly("!too-large");
    assertThat(thread.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
  }

  @Test
  void theDensestBlockThatABrokerTakesIsWithinTheLimits() {
    int samples = 1 << 19;
    Block block =
        (Block) inputs(null, bytes("{'value':[" + "0,".repeat(samples - 1) + "0]}")).get(0);
    assertThat(block.values()).hasSize(samples);
  }

  @Test
  void theRejectOfTheWorstTextIsSmall() {
    String worst = "\\u0001".repeat(200);
    for (String text :
        List.of("\1".repeat(9999), "{'channel':'" + worst + "','value':'" + worst + "'}")) {
      assertThat(new OutputEncoder(OutputSettings.DEFAULT).encode(reject(text)).length)
          .isLessThan(MAX_REJECT_BYTES);
    }
  }
}
