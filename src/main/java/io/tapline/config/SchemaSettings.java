package io.tapline.config;

import io.tapline.config.InputSettings.Format;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the input's schemas come from.
 *
 * @param registry its address, with no slash at the end
 * @param credentials for the registry, as user:password
 * @param local the file that {@code input.schema} names, which a cluster's workers may not have
 * @param message the Protobuf message that records are, if they do not say
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every byte.
public record SchemaSettings(
    @Nullable String registry,
    @Nullable String credentials,
    byte @Nullable [] local,
    @Nullable String message)
    implements Serializable {

  static SchemaSettings read(Section input, @Nullable Format format) {
    Section registry = input.section("registry");
    String url = registry.text("url").map(text -> checkedUrl(registry, text)).orElse(null);
    String user = registry.text("user").orElse(null);
    String password = registry.text("password").orElse(null);
    if (user == null ? password != null : url == null) {
      throw registry.refuse(user == null ? "user" : "url", "must be set too");
    }
    byte[] local = input.text("schema").map(file -> readFile(input, file)).orElse(null);
    boolean hasSchemas = format == Format.AVRO || format == Format.PROTOBUF;
    if (local != null && (url != null || !hasSchemas)) {
      throw input.refuse("schema", "needs input.format: avro or protobuf, and no input.registry");
    }
    if (url != null && !hasSchemas && format != null && format != Format.JSON) {
      throw registry.refuse("url", "is for input.format: avro, protobuf or json");
    }
    String message = input.text("message").orElse(null);
    if (message != null && (local == null || format != Format.PROTOBUF)) {
      throw input.refuse("message", "is for a Protobuf descriptor set in input.schema");
    }
    String credentials = user == null ? null : user + ":" + (password == null ? "" : password);
    return new SchemaSettings(url, credentials, local, message);
  }

  /** The text is never quoted, since it may hold a password. */
  private static String checkedUrl(Section registry, String text) {
    if (text.matches("https?://[^@?#\\s]+")) {
      try {
        if (URI.create(text).getRawAuthority() != null) {
          return text.replaceFirst("/+$", "");
        }
      } catch (IllegalArgumentException _) {
        // As below.
      }
    }
    throw registry.refuse(
        "url", "must be like http://registry:8081, with any user and password in their own keys");
  }

  private static byte[] readFile(Section input, String file) {
    try {
      return Files.readAllBytes(Path.of(file));
    } catch (IOException | InvalidPathException e) {
      throw input.refuse("schema", "cannot be read: " + e);
    }
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return "SchemaSettings[" + registry + "]";
  }
}
