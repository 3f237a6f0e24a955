package io.tapline.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import io.tapline.channel.Reject.Reason;
import io.tapline.format.BadRecord;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fetches schemas through a registry's REST API, and waits for as long as that is away. */
final class RegistryClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration MAX_PAUSE = Duration.ofSeconds(5);

  /** One failure in so many is told of: about one a minute. */
  private static final int QUIET_FAILURES = 12;

  private static final int OK = 200;
  private static final int NOT_FOUND = 404;
  private static final int MAX_REFERENCES = 1000;
  private static final String SERIALIZED = "?format=serialized";

  private final ObjectMapper json = new ObjectMapper();
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(MAX_PAUSE)
          .build();
  private final String url;
  private final @Nullable String credentials;
  private final Consumer<String> warnings;

  RegistryClient(String url, @Nullable String credentials, Consumer<String> warnings) {
    this.url = url;
    this.credentials = credentials;
    this.warnings = warnings;
  }

  /** Blocks until the registry has answered. */
  WriterSchema fetch(Object id) throws BadRecord, InterruptedException {
    String path = (id instanceof Integer ? "/schemas/ids/" : "/schemas/guids/") + id;
    String what = "schema " + id;
    JsonNode answer = get(path, what);
    String type = answer.path("schemaType").asText("AVRO");
    if (type.equals("JSON")) {
      return WriterSchema.JSON;
    }
    // A registry gives Protobuf as a descriptor if asked to, which spares a parser of .proto text.
    String query = type.equals("PROTOBUF") ? SERIALIZED : "";
    Map<String, String> texts = new LinkedHashMap<>();
    gather("", query.isEmpty() ? answer : get(path + query, what), query, new HashSet<>(), texts);
    try {
      return query.isEmpty() ? AvroSchema.of(List.copyOf(texts.values())) : protobuf(texts);
    } catch (InvalidProtocolBufferException | DescriptorValidationException | RuntimeException _) {
      throw new BadRecord(
          Reason.UNKNOWN_SCHEMA, "the registry's " + what + " cannot be understood");
    }
  }

  /** Puts each schema after those that it refers to. */
  private void gather(
      String name, JsonNode schema, String query, Set<String> seen, Map<String, String> texts)
      throws BadRecord, InterruptedException {
    for (JsonNode reference : schema.path("references")) {
      String inner = reference.path("name").asText();
      if (seen.size() < MAX_REFERENCES && seen.add(inner)) {
        String subject =
            URLEncoder.encode(reference.path("subject").asText(), UTF_8).replace("+", "%20");
        String path =
            "/subjects/%s/versions/%d".formatted(subject, reference.path("version").asInt());
        gather(inner, get(path + query, "subject " + subject), query, seen, texts);
      }
    }
    texts.put(name, schema.path("schema").asText());
  }

  private static ProtobufSchema protobuf(Map<String, String> texts)
      throws InvalidProtocolBufferException, DescriptorValidationException {
    ProtobufFiles files = new ProtobufFiles();
    FileDescriptor last = null;
    for (Map.Entry<String, String> text : texts.entrySet()) {
      last =
          files.add(
              text.getKey(),
              FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text.getValue())));
    }
    return new ProtobufSchema(Objects.requireNonNull(last), null);
  }

  private JsonNode get(String path, String what) throws BadRecord, InterruptedException {
    Duration pause = FIRST_PAUSE;
    for (int failures = 0; ; failures++) {
      try {
        return ask(path, what);
      } catch (IOException e) {
        if (failures % QUIET_FAILURES == 0) {
          warnings.accept("waiting for the schema registry at %s: %s".formatted(url, e));
        }
      }
      Thread.sleep(pause);
      pause = pause.compareTo(MAX_PAUSE.dividedBy(2)) < 0 ? pause.multipliedBy(2) : MAX_PAUSE;
    }
  }

  /** No answer's text goes into a message, since a proxy may echo the credentials. */
  private JsonNode ask(String path, String what)
      throws IOException, BadRecord, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path)).timeout(TIMEOUT);
    if (credentials != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    HttpResponse<String> response =
        within(http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
    int status = response.statusCode();
    JsonNode body = parse(response.body());
    if (status == OK && body != null && body.path("schema").isTextual()) {
      return body;
    }
    // A proxy's page, or the registry's plain 404, is about the address and not about the schema.
    if (status == NOT_FOUND && body != null && body.path("error_code").asInt() != NOT_FOUND) {
      throw new BadRecord(Reason.UNKNOWN_SCHEMA, "the schema registry has no " + what);
    }
    throw new IOException(
        "it answers with status %d and no schema; check input.registry.%s"
            .formatted(status, status == 401 || status == 403 ? "user and password" : "url"));
  }

  /** A request's own timeout ends with its headers, and a body may stall too. */
  private static <T> T within(Future<T> answer) throws IOException, InterruptedException {
    try {
      return answer.get(2 * TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    } catch (TimeoutException e) {
      answer.cancel(true);
      throw new IOException("its answer has stalled", e);
    }
  }

  private @Nullable JsonNode parse(String body) {
    try {
      return json.readTree(body);
    } catch (IOException _) {
      return null;
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
