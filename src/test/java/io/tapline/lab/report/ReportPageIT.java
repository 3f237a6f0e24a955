package io.tapline.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapline.testing.Browser;
import io.tapline.testing.Browser.Screen;
import io.tapline.testing.Child;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;

@Tag("browser")
@ParameterizedClass
@EnumSource(Screen.class)
class ReportPageIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");
  private static final int SPIKE = 150_000;
  private static final List<JsonNode> RESULTS = new ArrayList<>();

  @TempDir static Path folder;

  @Parameter Screen screen;
  private Browser browser;

  @BeforeAll
  static void writeReports() throws IOException {
    Random random = new Random(1);
    List<String> plant = new ArrayList<>();
    for (int n = 0; n < 17_000; n++) {
      long time = Readings.START + 60_000L * n + (n < 9000 ? 0 : 86_400_000L * 3);
      double speed = n / 700 % 2 == 0 ? 0 : Math.round(14_500 + 3 * random.nextGaussian()) / 10.0;
      plant.add(Readings.json("motor", time, speed));
      plant.add(Readings.json("state", time, 1 + n / 900 % 2));
    }
    plant.add("{\"channel\":\"dead\",\"value\":\"broken\"}");
    for (String name : Browser.HOSTILE_NAMES) {
      plant.add(JSON.writeValueAsString(Map.of("channel", name, "value", 1)));
    }
    plant.addAll(Readings.list(8, 800));
    for (String line : report("replay", "plant", plant).lines().toList()) {
      RESULTS.add(JSON.readTree(line));
    }
    List<String> lengthy = new ArrayList<>();
    for (int n = 0; n < 200_000; n++) {
      lengthy.add(
          Readings.json(
              "long", Readings.START + 1000L * n, n == SPIKE ? 500 : random.nextGaussian()));
    }
    report("replay", "long", lengthy);
    report("tune", "tune", Readings.list(2, 4000));
  }

  private static String report(String command, String name, List<String> records)
      throws IOException {
    Path file = Files.write(folder.resolve(name + ".jsonl"), records);
    return Child.tapline(
            folder,
            command,
            file.toString(),
            "--report=" + name + ".html",
            "--set=input.time-zone=" + ZONE)
        .exits(0)
        .out();
  }

  @BeforeEach
  void start() {
    browser = new Browser(screen);
  }

  @AfterEach
  void stop() {
    browser.close();
  }

  @Test
  void readsOutWhatReplayWroteByPointerAndByKeyboard() throws IOException {
    open("plant");
    browser.assertSound("report");
    browser.drag(0.04, 0.08);
    int before = assertReadouts();
    assertThat(before).isBetween(1500, 1900);
    browser.assertSound("report-zoomed");

    browser.find(".timeline").sendKeys(Keys.ARROW_LEFT, Keys.ARROW_LEFT, "+");
    assertThat(assertReadouts()).isBetween(before - 10, before - 1);
    browser.find(".timeline").sendKeys("0", Keys.END);
    assertThat(assertReadouts()).isEqualTo(17_000);
    assertThat(browser.driver.getCurrentUrl()).doesNotContain("time=");

    if (screen == Screen.PHONE) {
      browser.touch(List.of(0.4, 0.6), List.of(0.1, 0.9));
      assertThat(browser.driver.getCurrentUrl()).contains("time=");
    }
  }

  @Test
  void searchesAndKeepsItsViewThroughBackAndReload() throws IOException {
    open("plant");
    assertThat(browser.texts("h2")).containsAll(Browser.HOSTILE_NAMES).contains("dead");
    assertThat(browser.texts("p.warning"))
        .anyMatch(text -> text.startsWith("1 reject, starting at line 34001"));

    browser.find("[aria-label='Next page']").click();
    browser.find("input").sendKeys("TEMPERATURE ");
    browser.driver.navigate().refresh();
    assertThat(browser.texts(".channel h2")).containsExactly("Température 😀");
    assertThat(browser.find("input").getDomProperty("value")).isEqualTo("TEMPERATURE ");

    browser.driver.navigate().back();
    browser.awaitText("#place", "11–15 of 15");
    assertThat(browser.find("input").getDomProperty("value")).isEmpty();
    browser.assertSound("report-page-2");
  }

  @Test
  void aThinnedChannelHasExactAlarmsAndHonestRanges() throws IOException {
    open("long");
    browser.follow("2026-01-02 23:10:00");
    browser.awaitText("nav a:not([hidden])", "All channels");
    browser.drag(0.5, 0.5);

    Map<String, String> readout = browser.readout(0);
    assertThat(readout.get("value")).matches("-?[\\d.]+ to [\\d.]+");
    assertThat(readout.get("time")).matches("2026-01-02 23:\\S+ to 2026-01-02 23:\\S+");
    assertThat(browser.texts("#main td")).contains("spike");
    browser.assertSound("report-thinned");
  }

  @Test
  void tuneShowsTheSettingsTheLegendAndItsChoice() throws IOException {
    open("tune");

    assertThat(browser.find("#settings").getText()).contains("model: {rule: auto", "second half");
    assertThat(browser.texts("mark")).hasSize(2).allMatch(row -> row.startsWith("| auto "));
    browser.assertSound("tune");
  }

  private void open(String name) {
    browser.driver.get(folder.resolve(name + ".html").toUri().toString());
    browser.find("canvas");
  }

  /** Both channels must be at the same sample, whose n it gives. */
  private int assertReadouts() {
    int n = Integer.parseInt(browser.readout(0).get("n"));
    for (int channel = 0; channel < 2; channel++) {
      Browser.assertSays(browser.readout(channel), RESULTS.get(2 * (n - 1) + channel), ZONE);
    }
    return n;
  }
}
