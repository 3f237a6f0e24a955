package io.tapline;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.local.LocalFlink;
import io.tapline.testing.Child;
import io.tapline.testing.Docs;
import io.tapline.testing.FlinkJars;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's examples as they are printed. */
class ExamplesIT {
  private static final Path README = Path.of("README.md");
  private static final Path API = Path.of("docs/api.md");

  @TempDir Path folder;

  @Test
  void theReadmesSamplesGiveItsResults() {
    String command =
        Docs.examples(README, "sh").stream()
            .filter(example -> example.contains("replay -"))
            .findAny()
            .orElseThrow();
    Child shell =
        new Child(
            folder,
            Map.of("RELEASE", Child.RELEASE.toString()),
            List.of("sh", "-c", "cd \"$RELEASE\"\n" + command));
    assertThat(shell.exits(0).out()).isEqualTo(Docs.examples(README, "json").get(0));
  }

  @Test
  void theJavaExamplesRunOnTheLibraryJarAndFlink() throws IOException {
    String classPath =
        FlinkJars.classPath() + File.pathSeparator + Child.RELEASE.resolve("tapline.jar");
    assertThat(Docs.examples(API, "java")).hasSize(2);
    for (String example : Docs.examples(API, "java")) {
      Files.writeString(
          folder.resolve("Example.java"),
          """
          import io.tapline.channel.*;
          import io.tapline.config.*;
          import io.tapline.flink.*;
          import org.apache.flink.streaming.api.datastream.*;
          import org.apache.flink.streaming.api.environment.*;
          class Example { public static void main(String[] args) throws Exception { %s } }
          """
              .formatted(example));
      assertThat(
              new Child(folder, Map.of(), List.of(Child.JAVA, "-cp", classPath, "Example.java"))
                  .exits(0)
                  .out())
          .contains("residual=0.25");
    }
  }

  @Test
  void theSqlExampleRuns() {
    TableEnvironment tables = TableEnvironment.create(LocalFlink.options(Map.of()));
    List<TableResult> results =
        Stream.of(Docs.examples(API, "sql").get(0).strip().split(";"))
            .map(tables::executeSql)
            .toList();
    assertThat(results.getLast().collect())
        .toIterable()
        .containsExactly(Row.of("p7", 1L, null, false), Row.of("p7", 2L, 0.25, false));
  }
}
