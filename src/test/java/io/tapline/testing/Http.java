package io.tapline.testing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Reads pages from servers on loopback that may not be up yet. */
public final class Http {
  private Http() {}

  /** Empty if there is no answer. */
  public static String text(int port, String path) {
    try (InputStream page = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
      return new String(page.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  public static JsonNode json(int port, String path) {
    try {
      return new ObjectMapper().readTree(text(port, path));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
