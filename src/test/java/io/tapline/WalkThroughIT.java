package io.tapline;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.testing.Browser;
import io.tapline.testing.Child;
import io.tapline.testing.Docs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's commands as they are printed, but on free ports. */
@Tag("browser")
class WalkThroughIT {
  @TempDir Path folder;

  @Test
  void leadsToThePumpsAlarmOnThePage() throws IOException {
    Files.createSymbolicLink(folder.resolve("tapline"), Child.RELEASE.resolve("tapline"));
    List<String> commands = Docs.examples(Path.of("README.md"), "sh").get(1).lines().toList();
    int port = Child.freePort();
    String servers = " --set kafka.servers=127.0.0.1:" + port;
    try (Child _ = start(commands.get(0) + " --port " + port).prints("ready");
        Child _ = start(commands.get(1) + servers).exits(0);
        Child _ = start(commands.get(2) + servers);
        Child watch = start(commands.get(3) + servers + " --port 0").prints("http://");
        Browser browser = new Browser(Browser.Screen.DESKTOP)) {
      browser.driver.get(watch.out().strip());
      browser.awaitText("#open td", "pump (group)");

      assertThat(browser.texts("#open td").getLast()).startsWith("pump/flow ");
      browser.assertSound("walk-through");
    }
  }

  private Child start(String command) {
    return new Child(folder, Map.of(), List.of("sh", "-c", "exec " + command));
  }
}
