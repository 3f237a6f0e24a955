package io.tapline.format;

import static io.tapline.format.Decoded.file;
import static io.tapline.format.Decoded.inputs;
import static io.tapline.format.Decoded.lines;
import static io.tapline.format.Decoded.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Reject;
import io.tapline.config.OutputSettings;
import io.tapline.format.output.OutputEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlocksTest {
  private static final String BINARY = "input.format=binary";

  /** Laid out from the manual, not by the product's code. */
  static byte[] block(String name, int size, int count, int x, double... numbers) {
    byte[] utf8 = name.getBytes(UTF_8);
    ByteBuffer out =
        ByteBuffer.allocate(32 + utf8.length + size * numbers.length)
            .order(ByteOrder.LITTLE_ENDIAN);
    out.put("TAPB".getBytes(UTF_8)).put((byte) 1).put((byte) size).putShort((short) utf8.length);
    out.putLong(1000).putDouble(100).putInt(count).putInt(x).put(utf8);
    for (double number : numbers) {
      if (size == 4) {
        out.putFloat((float) number);
      } else {
        out.putDouble(number);
      }
    }
    return out.array();
  }

  @Test
  void readsJsonBlocksOfEachKind() {
    assertThat(record("{'value':[1,'2'],'rate':8000}")).containsExactly("value@42 [1.0, 2.0]");
    assertThat(record("{'value':[1,2],'x':[3,4]}"))
        .containsExactly("value@42 [1.0, 2.0] ref[3.0, 4.0]");
    String regressors = "value@42 [1.0, 2.0] x2[3.0, 4.0, 5.0, 6.0]";
    assertThat(record("{'value':[1,2],'x':[[3,4],[5,6]]}")).containsExactly(regressors);
    assertThat(record("{'value':[1,2],'a':[3,5],'b':[4,6]}", "input.x=[a,b]"))
        .containsExactly(regressors);
  }

  @Test
  void aBadNumberCostsOnlyItsOwnSample() {
    assertThat(record("{'ts':0,'rate':100,'value':[1,2,null,4,5,[]],'x':[1,2,3,4,nan,6]}"))
        .containsExactly(
            "value@0 [1.0, 2.0] ref[1.0, 2.0]",
            "!bad-value",
            "value@20 skip 3.0",
            "value@30 [4.0] ref[4.0]",
            "!bad-x",
            "value@40 skip NaN",
            "!bad-value",
            "value@50 skip 6.0");
    assertThat(lines(inputs(null, block("a", 4, 2, 0, -999.9, 2), BINARY, "input.missing=-999.9")))
        .containsExactly("!bad-value", "a@1010 [2.0]");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void readsBinaryBlocks(int size) {
    assertThat(lines(inputs(null, block("ü", size, 2, 0, 1, 2.5), BINARY)))
        .containsExactly("ü@1000 [1.0, 2.5]");
    assertThat(lines(inputs("key", block("", size, 1, -1, 1, 2), BINARY)))
        .containsExactly("key@1000 [1.0] ref[2.0]");
    assertThat(lines(inputs(null, block("a", size, 1, 2, 1, 2, 3), BINARY)))
        .containsExactly("a@1000 [1.0] x2[2.0, 3.0]");
  }

  @Test
  void rejectsABinaryBlockThatIsNotWhatItsHeaderSays() {
    byte[] newer = block("a", 8, 1, 0, 1);
    newer[4] = 2;
    assertThat(lines(inputs(null, newer, BINARY))).containsExactly("!wrong-format");
    assertThat(lines(inputs(null, block("a", 8, 3, 0, 1), BINARY))).containsExactly("!malformed");
    assertThat(lines(inputs(null, block("a", 8, -1, 0, 1), BINARY))).containsExactly("!too-large");
    assertThat(((Reject) inputs(null, block("a", 8, 1, 0, 1)).get(0)).message())
        .contains("input.format: binary");
  }

  @Test
  void aFileHoldsBlocksEndToEnd(@TempDir Path folder) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    content.writeBytes(block("a", 4, 1, 0, 1));
    content.writeBytes(block("b", 8, 2, 0, 2, 3));
    content.write(block("c", 8, 2, 0, 4, 5), 0, 40);
    assertThat(lines(file(folder.resolve("blocks.bin"), content.toByteArray())))
        .containsExactly("a@1000 [1.0]", "b@1000 [2.0, 3.0]", "!malformed");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void answersInTheSamePrecision(int size) {
    Block block = (Block) inputs(null, block("ab", size, 3, 0, 1, 2, 3), BINARY).get(0);
    double[] residuals = {Double.NaN, 0.5, 1e50};
    byte[] encoded =
        new OutputEncoder(OutputSettings.DEFAULT)
            .encode(new BlockResult(block, 9, residuals, 4, new int[] {2}, Event.RESET, 0));

    ByteBuffer in = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN).position(4);
    assertThat(encoded).startsWith("TAPR".getBytes(UTF_8));
    assertThat(new long[] {in.get(), in.get(), in.getShort(), in.getLong(), (long) in.getDouble()})
        .containsExactly(1, size, 2, 1000, 100);
    assertThat(new long[] {in.getInt(), in.getInt(), in.getLong(), (long) in.getDouble()})
        .containsExactly(3, 1, 9, 4);
    assertThat(new int[] {in.getInt(), in.getInt(), in.get(), in.get()})
        .containsExactly(1, 3, 'a', 'b');
    for (double expected : new double[] {0, 0.5, size == 4 ? Float.MAX_VALUE : 1e50}) {
      assertThat(size == 4 ? in.getFloat() : in.getDouble()).isEqualTo(expected);
    }
    assertThat(new int[] {in.getInt(), in.getInt(), in.remaining()}).containsExactly(2, 0, 0);
  }
}
