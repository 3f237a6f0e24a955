package io.tapline.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.tapline.testing.Docs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocsTest {
  @Test
  void theReferenceHasEverySettingAndNoOther() {
    List<String> documented =
        Pattern.compile("`((?:job|kafka|input|output|model)\\.[a-z.-]+|flink|channels|groups)`")
            .matcher(Docs.text(Path.of("docs/settings.md")))
            .results()
            .map(key -> key.group(1))
            .toList();
    assertThat(documented)
        .hasSameElementsAs(
            Settings.keys().stream().filter(key -> !key.startsWith("kafka.properties.")).toList());
  }

  @Test
  void everyYamlExampleLoads(@TempDir Path folder) throws IOException {
    List<String> examples =
        Docs.pages().stream().flatMap(page -> Docs.examples(page, "yaml").stream()).toList();
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      Path file = Files.writeString(folder.resolve("example.yaml"), example);
      assertThatCode(() -> Settings.load(file, List.of(), Map.of("KAFKA_PASSWORD", "x")))
          .as(example)
          .doesNotThrowAnyException();
    }
  }

  @Test
  void everyLinkLeadsToItsFileAndHeadingAndTheReadmeListsEveryPage() throws IOException {
    for (Path page : Docs.pages()) {
      for (MatchResult link :
          Pattern.compile("]\\((?!https:)([^)#]*)#?([^)]*)\\)")
              .matcher(Docs.text(page))
              .results()
              .toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("%s in %s", link.group(), page).exists();
        if (!link.group(2).isEmpty()) {
          assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
        }
      }
      if (page.startsWith("docs")) {
        assertThat(Docs.text(Path.of("README.md"))).contains("(" + page + ")");
      }
    }
  }

  private static List<String> anchors(Path page) {
    return Docs.text(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(heading ->
            heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .toList();
  }
}
