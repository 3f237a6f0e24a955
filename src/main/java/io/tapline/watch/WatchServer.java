package io.tapline.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.page.Owner;
import io.tapline.page.Page;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves the live page. It changes nothing, and has no login. */
public final class WatchServer implements AutoCloseable {
  /** Another name would let any web site read the page, by pointing that name at loopback. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d{1,5})?");

  private final Settings settings;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Watch watch;
  private final WatchAnswers answers;

  /**
   * Starts to follow a job's topics and to serve.
   *
   * @throws TaplineException if the address cannot be used
   */
  public WatchServer(Settings settings, InetSocketAddress address) throws IOException {
    this.settings = settings;
    try {
      server = HttpServer.create(address, 0);
    } catch (BindException e) {
      throw new TaplineException(
          "cannot listen on port %d: %s; choose another with --port"
              .formatted(address.getPort(), e.getMessage()),
          e);
    }
    watch = new Watch(settings.kafka());
    answers = new WatchAnswers(watch);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      int status = write(exchange, body);
      exchange.getResponseHeaders().set("Cache-Control", "no-store");
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.getResponseHeaders().set("X-Frame-Options", "DENY");
      exchange.sendResponseHeaders(status, body.size() == 0 ? -1 : body.size());
      body.writeTo(exchange.getResponseBody());
    }
  }

  private int write(HttpExchange exchange, ByteArrayOutputStream body) throws IOException {
    List<String> hosts = exchange.getRequestHeaders().getOrDefault("Host", List.of());
    if (hosts.size() != 1 || !OWN_HOST.matcher(hosts.getFirst()).matches()) {
      body.write("Open this page as localhost or 127.0.0.1.\n".getBytes(UTF_8));
      return 403;
    }
    if (!exchange.getRequestMethod().equals("GET")) {
      return 405;
    }
    Map<String, String> query = parameters(exchange.getRequestURI().getRawQuery());
    String path = exchange.getRequestURI().getPath();
    switch (path) {
      case "/" ->
          Page.write(body, "watch.js", settings.job().name(), settings.input().timeZone(), _ -> {});
      case "/overview" ->
          Page.writeJson(
              body, json -> answers.writeOverview(json, query.getOrDefault("search", "")));
      case "/channel" -> {
        Owner owner = new Owner(query.getOrDefault("name", ""), query.containsKey("group"));
        Page.writeJson(body, json -> answers.writeChannel(json, owner));
      }
      default -> {
        return 404;
      }
    }
    exchange
        .getResponseHeaders()
        .set("Content-Type", path.equals("/") ? "text/html; charset=utf-8" : "application/json");
    return 200;
  }

  private static Map<String, String> parameters(@Nullable String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(query, "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      parameters.put(parts[0], parts.length > 1 ? URLDecoder.decode(parts[1], UTF_8) : "");
    }
    return parameters;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.close();
    watch.close();
  }
}
