package io.tapline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.testing.Child;
import io.tapline.testing.Http;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Kafka;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The release's commands, as a user runs them. */
class CommandsIT extends JobFixture {
  @Test
  void theDemoBeatsTheLastValueAndStaysUpForMore() throws IOException {
    try (Child demo =
        Child.tapline(folder, "demo", "--keep", "--report", "demo.html")
            .prints("Read the results")) {
      List<String[]> rows =
          demo.out()
              .lines()
              .map(line -> line.split(" +"))
              .filter(cells -> cells.length == 5 && cells[1].equals("5000"))
              .toList();
      assertThat(rows)
          .hasSizeGreaterThan(3)
          .allMatch(row -> Double.parseDouble(row[2]) < Double.parseDouble(row[3]))
          .anyMatch(row -> !row[4].equals("0"));
      assertThat(Files.readString(folder.resolve("demo.html"))).contains(rows.get(0)[0]);
      assertThat(demo.out()).containsPattern("pump@400\\d .* pump/flow");
      assertThat(demo.err()).contains("kernel");

      Matcher address = Pattern.compile("127\\.0\\.0\\.1:\\d+").matcher(demo.out());
      assertThat(address.find()).isTrue();
      try (Kafka own = new Kafka(address.group())) {
        own.send("samples", List.of(Readings.json("mine", Readings.START, 1)));
      }
      Matcher page = Pattern.compile("http://127\\.0\\.0\\.1:(\\d+)/").matcher(demo.out());
      assertThat(page.find()).isTrue();
      int port = Integer.parseInt(page.group(1));
      Child.until("my channel", () -> Http.text(port, "/overview").contains("\"mine\""));
      demo.terminate().exits(0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run     | model.tap=3                         | 2 | did you mean model.taps",
        "run     | flink.execution.checkpointing.dir=x | 2 | job.state-dir",
        "run     | kafka.properties.acks=1             | 2 | acks",
        "run     | kafka.input=absent                  | 1 | the input topic absent does not exist",
        "inspect | job.name=nobody                     | 1 | there is no savepoint or checkpoint",
      })
  void aMistakeGetsOneLine(String command, String setting, int status, String message) {
    assertThat(tapline(command, setting).exits(status).err())
        .contains(message)
        .doesNotContain("\tat ");
  }

  @Test
  void runSaysWhenNoBrokerAnswers() {
    tapline("run", "kafka.servers=127.0.0.1:" + Child.freePort())
        .exits(1)
        .prints("no Kafka broker answers");
  }

  @Test
  void theJarsHoldOnlyWhatTheyShould() throws IOException {
    assertThat(entries("tapline-job.jar"))
        .contains(
            "io/tapline/job/TaplineJob.class",
            "org/apache/kafka/clients/producer/KafkaProducer.class")
        .noneMatch(name ->
            name.matches(
                "(org/apache/flink/(runtime|api)|kafka/server|io/tapline/(lab|cli|local)|picocli)/.*class"));
    assertThat(entries("tapline.jar"))
        .contains("io/tapline/flink/Tapline.class")
        .noneMatch(
            name -> name.matches("io/tapline/(lab|cli|local)/.+|log4j.*|META-INF/services/.+"));
  }

  private static List<String> entries(String jar) throws IOException {
    try (JarFile file = new JarFile(Child.RELEASE.resolve(jar).toFile())) {
      return Collections.list(file.entries()).stream().map(ZipEntry::getName).toList();
    }
  }
}
