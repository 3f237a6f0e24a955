package io.tapline.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The part of a schema registry's REST API that a consumer uses, behind a password. */
public final class StandInRegistry implements AutoCloseable {
  public static final String PASSWORD = "s3cret";

  public final AtomicInteger requests = new AtomicInteger();

  /** While it is, it answers as a proxy would. */
  public volatile boolean isDown;

  private final Map<String, byte[]> answers = new ConcurrentHashMap<>();
  private final HttpServer server;

  public StandInRegistry() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  /** A record in the registry's framing. */
  public static byte[] framed(int id, byte[] payload) {
    return ByteBuffer.allocate(5 + payload.length).put((byte) 0).putInt(id).put(payload).array();
  }

  public String setting() {
    return "input.registry={url: 'http://127.0.0.1:%d/', user: me, password: %s}"
        .formatted(server.getAddress().getPort(), PASSWORD);
  }

  /** Serves a schema that refers to version 1 of some subjects, which it calls by their names. */
  public void put(String path, String type, String schema, String... references)
      throws IOException {
    List<Map<String, Object>> listed =
        List.of(references).stream()
            .map(name -> Map.<String, Object>of("name", name, "subject", name, "version", 1))
            .toList();
    answers.put(
        path,
        new ObjectMapper()
            .writeValueAsBytes(Map.of("schemaType", type, "schema", schema, "references", listed)));
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    String wanted =
        "Basic " + Base64.getEncoder().encodeToString(("me:" + PASSWORD).getBytes(UTF_8));
    byte[] body = answers.get(exchange.getRequestURI().toString());
    int status =
        !wanted.equals(exchange.getRequestHeaders().getFirst("Authorization"))
            ? 401
            : isDown || body == null ? 404 : 200;
    if (status != 200) {
      body = (isDown ? "<h1>Not Found</h1>" : "{\"error_code\":40403}").getBytes(UTF_8);
    }
    try (exchange) {
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
