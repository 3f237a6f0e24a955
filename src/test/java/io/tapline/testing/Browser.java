package io.tapline.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, with its driver, from the PATH. Screenshots go to target/screenshots. */
public final class Browser implements AutoCloseable {
  /** Names that would be markup, script or a link if a page took them for anything but text. */
  public static final List<String> HOSTILE_NAMES =
      List.of(
          "</script><img src=x onerror=alert(1)>",
          "a&b=#c %41+{{data}}\"'",
          "__proto__",
          "Température 😀");

  /** What the page is shown on. */
  public enum Screen {
    DESKTOP(1280, 900),
    PHONE(375, 740);

    final int width;
    final int height;

    Screen(int width, int height) {
      this.width = width;
      this.height = height;
    }
  }

  public final ChromeDriver driver;

  private final Screen screen;

  public Browser(Screen screen) {
    this.screen = screen;
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments(
        "--headless", "--disable-gpu", "--disable-component-update", "--disable-dev-shm-usage");
    options.addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    boolean phone = screen == Screen.PHONE;
    options.setExperimentalOption(
        "mobileEmulation",
        Map.of(
            "deviceMetrics",
            Map.of(
                "width",
                screen.width,
                "height",
                screen.height,
                "pixelRatio",
                phone ? 2 : 1,
                "touch",
                phone,
                "mobile",
                phone)));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
  }

  public WebElement find(String selector) {
    Child.until(selector, () -> !driver.findElements(By.cssSelector(selector)).isEmpty());
    return driver.findElement(By.cssSelector(selector));
  }

  /** Read in one step, since a live page may change between two. */
  public List<String> texts(String selector) {
    Object found =
        driver.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
            selector);
    return ((List<?>) found).stream().map(String::valueOf).toList();
  }

  public void awaitText(String selector, String text) {
    Child.until(
        text + " in " + selector,
        () -> texts(selector).stream().anyMatch(found -> found.contains(text)));
  }

  public void follow(String linkText) {
    Child.until(linkText, () -> texts("a").contains(linkText));
    driver.executeScript(
        "[...document.links].find(a => a.textContent === arguments[0]).click()", linkText);
  }

  /** The fields that a channel's plots read out. */
  public Map<String, String> readout(int channel) {
    Object pairs =
        driver.executeScript(
            """
            const output = document.querySelectorAll('.channel')[arguments[0]]?.querySelector('output');
            return [...output?.querySelectorAll('b') ?? []].map(b => [b.dataset.field, b.textContent]);\
            """,
            channel);
    Map<String, String> fields = new LinkedHashMap<>();
    for (Object pair : (List<?>) pairs) {
      fields.put(((List<?>) pair).get(0).toString(), ((List<?>) pair).get(1).toString());
    }
    return fields;
  }

  /** Drags across the first plot between shares of its width, by mouse or finger. */
  public void drag(double from, double to) {
    if (screen == Screen.PHONE) {
      touch(List.of(from), List.of(to));
      return;
    }
    WebElement plot = firstPlot();
    int width = plot.getSize().width;
    new Actions(driver)
        .moveToElement(plot, (int) ((from - 0.5) * width), 0)
        .clickAndHold()
        .moveByOffset((int) ((to - from) * width), 0)
        .release()
        .perform();
  }

  /** Moves some fingers across the first plot. */
  public void touch(List<Double> from, List<Double> to) {
    List<?> box =
        (List<?>)
            driver.executeScript(
                "const r = arguments[0].getBoundingClientRect(); return [r.x, r.y + 40, r.width]",
                firstPlot());
    double[] place = box.stream().mapToDouble(number -> ((Number) number).doubleValue()).toArray();
    for (int step = 0; step <= 4; step++) {
      List<Object> fingers = new ArrayList<>();
      for (int i = 0; i < from.size(); i++) {
        double share = from.get(i) + (to.get(i) - from.get(i)) * step / 4;
        fingers.add(Map.of("id", i, "x", place[0] + share * place[2], "y", place[1]));
      }
      driver.executeCdpCommand(
          "Input.dispatchTouchEvent",
          Map.of("type", step == 0 ? "touchStart" : "touchMove", "touchPoints", fingers));
    }
    driver.executeCdpCommand(
        "Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
  }

  private WebElement firstPlot() {
    WebElement plot = find(".u-over");
    driver.executeScript("arguments[0].scrollIntoView({block: 'center'})", plot);
    return plot;
  }

  /** Requires a readout to say what a result's JSON does, to every digit that it shows. */
  public static void assertSays(Map<String, String> readout, JsonNode result, ZoneId zone) {
    assertThat(Double.parseDouble(readout.get("value"))).isEqualTo(result.get("value").asDouble());
    assertThat(LocalDateTime.parse(readout.get("time").replace(' ', 'T')))
        .isEqualTo(LocalDateTime.ofInstant(Instant.ofEpochMilli(result.get("ts").asLong()), zone));
    List<String> range = List.of(readout.get("expected").split(" to ", -1));
    Map.of(
            "prediction", readout.get("prediction"),
            "residual", readout.get("residual"),
            "mse", readout.get("MSE"),
            "lower", range.getFirst(),
            "upper", range.getLast())
        .forEach((field, text) -> {
          double exact = result.get(field).asDouble();
          double lastDigit = new BigDecimal(text).ulp().doubleValue();
          assertThat(Double.parseDouble(text))
              .as(field)
              .isCloseTo(exact, within(Math.min(0.51 * lastDigit, 1e-3 * Math.abs(exact))));
        });
  }

  /** Requires that nothing sticks out sideways, has become markup or has failed. */
  public void assertSound(String screenshot) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(
        folder.resolve(screenshot + "-" + screen + ".png"),
        driver.getScreenshotAs(OutputType.BYTES));
    assertThat(
            ((Number) driver.executeScript("return document.documentElement.scrollWidth"))
                .intValue())
        .isLessThanOrEqualTo(screen.width);
    assertThat(texts("img")).isEmpty();
    assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
        .noneMatch(entry -> entry.getLevel().equals(Level.SEVERE));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
