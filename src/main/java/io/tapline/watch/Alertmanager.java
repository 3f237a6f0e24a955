package io.tapline.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapline.channel.Alarm;
import io.tapline.channel.Timed;
import io.tapline.config.SettingsException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Speaks version 2 of the API of Prometheus's Alertmanager. */
public final class Alertmanager {
  /** For so long an alert goes on firing if nobody is left to repeat or resolve it. */
  static final Duration LIFETIME = Duration.ofDays(1);

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration USUAL_GROUP_WAIT = Duration.ofSeconds(30);
  private static final Pattern GROUP_WAIT =
      Pattern.compile("group_wait: (?:(\\d+)h)?(?:(\\d+)m(?!s))?(?:(\\d+)s)?");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final String api;
  private final String login;
  private final String job;

  /**
   * Connects to nothing yet.
   *
   * @param url may have {@code user:password@}
   * @throws SettingsException if it is not a URL
   */
  public Alertmanager(String url, String job) {
    this.job = job;
    var parts =
        Pattern.compile(
                "(https?://)(?:([^/]*)@)?([\\w.:\\[\\]-]+(?:/[\\w./~-]*?)??)(?:/api/v2/alerts)?/*")
            .matcher(url);
    if (!parts.matches()) {
      throw new SettingsException("--alertmanager must be a URL such as http://localhost:9093");
    }
    api = parts.group(1) + parts.group(3) + "/api/v2/";
    login =
        parts.group(2) == null
            ? ""
            : Base64.getEncoder().encodeToString(parts.group(2).getBytes(UTF_8));
    try {
      request("status");
    } catch (IllegalArgumentException e) {
      throw new SettingsException("--alertmanager: " + e.getMessage());
    }
  }

  /** The longest that it waits before it tells anyone of an alert; zero if it does not say. */
  Duration groupWait() throws IOException, InterruptedException {
    HttpResponse<String> answer =
        client.send(request("status").build(), HttpResponse.BodyHandlers.ofString());
    if (answer.statusCode() != 200 || !answer.body().contains("route:")) {
      return Duration.ZERO;
    }
    return GROUP_WAIT
        .matcher(answer.body())
        .results()
        .map(wait ->
            Duration.ofHours(count(wait.group(1)))
                .plusMinutes(count(wait.group(2)))
                .plusSeconds(count(wait.group(3))))
        .max(Duration::compareTo)
        .orElse(USUAL_GROUP_WAIT);
  }

  private static long count(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }

  void send(List<Alert> alerts, boolean resolved, String page)
      throws IOException, InterruptedException {
    ArrayNode body = JSON.createArrayNode();
    alerts.forEach(alert -> write(alert, resolved, page, body.addObject()));
    HttpRequest request =
        request("alerts")
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))
            .build();
    int status = client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    if (status / 100 != 2) {
      throw new IOException("it answers with status " + status);
    }
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(api + path)).timeout(TIMEOUT);
    return login.isEmpty() ? request : request.header("Authorization", "Basic " + login);
  }

  private void write(Alert alert, boolean resolved, String page, ObjectNode json) {
    Alarm first = alert.story.first();
    Alarm latest = alert.story.latest();
    String kind = first.ofGroup() ? "group" : "channel";
    // Labels are an alert's identity, so they have nothing that changes within an episode.
    ObjectNode labels = json.putObject("labels");
    labels
        .put("alertname", "TaplineAlarm")
        .put("tapline_job", job)
        .put(kind, first.channel())
        .put("episode", first.id());
    first
        .tags()
        .forEach((name, text) -> {
          String label = name.replaceAll("\\W", "_");
          while (labels.has(label) || !label.matches("[a-zA-Z].*")) {
            label = "tag_" + label;
          }
          labels.put(label, text);
        });
    ObjectNode notes = json.putObject("annotations");
    notes.put("summary", "%s %s: %s".formatted(kind, first.channel(), latest.reason().label()));
    notes.put("reason", latest.reason().label());
    notes.put("severity", String.format(Locale.ROOT, "%.2f", latest.severity()));
    if (first.time() != Timed.NO_TIME) {
      notes.put("sample_time", Instant.ofEpochMilli(first.time()).toString());
    }
    if (!latest.blame().isEmpty()) {
      notes.put(
          "blame",
          latest.blame().entrySet().stream()
              .map(Alertmanager::share)
              .collect(Collectors.joining(", ")));
    }
    // Alertmanager refuses an alert that ends before it starts, and waits for an end to come.
    long now = System.currentTimeMillis();
    long start = Math.min(alert.openedAt, now);
    long end = resolved ? Math.clamp(alert.changedAt, start, now) : now + LIFETIME.toMillis();
    json.put("startsAt", Instant.ofEpochMilli(start).toString());
    json.put("endsAt", Instant.ofEpochMilli(end).toString());
    json.put("generatorURL", page + "#" + kind + "=" + URLEncoder.encode(first.channel(), UTF_8));
  }

  private static String share(Map.Entry<String, Double> blame) {
    return "%s %d%%".formatted(blame.getKey(), Math.round(100 * blame.getValue()));
  }
}
