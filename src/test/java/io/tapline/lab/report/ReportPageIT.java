package io.tapline.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Channel;
import io.tapline.channel.Sample;
import io.tapline.testing.Child;
import io.tapline.testing.Feed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report as Chromium draws it, which must be on the PATH. */
@Tag("browser")
class ReportPageIT {
  @TempDir Path folder;

  @Test
  void drawsTheExpectedRangeAndSaysWhatKeepsAFilterFromFitting() {
    Channel channel = new Channel(Feed.model("{rule: eg, eta: 0.01, u: 0.5}"));
    Report report = new Report();
    Feed.run(
            channel,
            Feed.samples(3000, n -> Sample.of("a", n, 3 * Math.sin(n)).withRegressors(Math.sin(n))))
        .forEach(report);
    Path page = folder.resolve("report.html");
    report.write(page, "title", Map.of("a", channel));

    List<String> command = new ArrayList<>(List.of("chromium", "--headless", "--dump-dom"));
    command.addAll(List.of("--disable-gpu", "--no-first-run", "--disable-background-networking"));
    command.addAll(List.of("--disable-component-update", "--disable-sync", "--disable-quic"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.addAll(
        List.of("--user-data-dir=" + folder.resolve("profile"), page.toUri().toString()));
    String drawn = new Child(folder, Map.of(), command).exits(0).out();

    assertThat(drawn.substring(drawn.indexOf("<main"), drawn.indexOf("</main>")))
        .contains(">Expected range<", ">Weights<", "<canvas", "class=\"warning\"");
  }
}
