package io.tapline.lab.papers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.config.TaplineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReproductionTest {
  private static final String HEADER = "model,tap,coefficient,gain\n";

  @TempDir Path folder;

  @Test
  void writesTheSameTablesEachTimeAndAPlot() throws IOException {
    List<EchoPath> paths = G168.read(file(HEADER + "A,0,500,1e-3\nA,3,-200,1e-3\n"));
    Reproduction reproduction =
        new Reproduction(List.of(new EchoExperiment("echo", "Echo", paths)));
    Path out = folder.resolve("out");
    AtomicInteger ticks = new AtomicInteger();
    String tables = reproduction.run(out, ticks::incrementAndGet);

    assertThat(paths.get(0).response()).containsSequence(0, 0.5, 0, 0, -0.2, 0);
    assertThat(ticks).hasValue(reproduction.cases());
    assertThat(tables).contains("| G.168 A | 512 ", "EG, U = 2 norm1");
    assertThat(out.resolve(Reproduction.RESULTS)).hasContent(tables);
    assertThat(ImageIO.read(out.resolve("echo.png").toFile()).getWidth()).isGreaterThan(1000);
    assertThat(reproduction.run(out, () -> {})).isEqualTo(tables);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a,b\n1,2",
        HEADER + "A,0,x,1",
        HEADER + "A,9999,1,1",
        HEADER + "A,0,0,1",
        HEADER + "A,0"
      })
  void anUnusableEchoFileIsRefusedBeforeAnythingRuns(String content) throws IOException {
    Path file = file(content);
    assertThatThrownBy(() -> Reproduction.of(file))
        .isInstanceOf(TaplineException.class)
        .hasMessageContaining("model,tap,coefficient,gain");
  }

  private Path file(String content) throws IOException {
    return Files.writeString(folder.resolve("paths.csv"), content);
  }
}
