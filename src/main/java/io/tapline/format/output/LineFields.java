package io.tapline.format.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives the lines that {@link LineEncoder} wrote the shape that they would have had in JSON. */
final class LineFields {
  /** A tag's name or text, in which only a comma, an equals sign and a space are escaped. */
  private static final String WORD = "((?:\\\\[,= ]|[^,= ])*+)";

  private static final Pattern TAG = Pattern.compile("\\G," + WORD + "=" + WORD);
  private static final Pattern FIELD =
      Pattern.compile("\\G[ ,](\\w+)=(?:\"((?:\\\\.|[^\"])*+)\"|([^, i]+)i?)", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");
  private static final Set<String> OWN_TAGS = Set.of("channel", "group", "episode");
  private static final long NANOS_A_MILLI = 1_000_000;

  private LineFields() {}

  static List<ObjectNode> read(String text) throws IOException {
    List<ObjectNode> points = new ArrayList<>();
    for (String line : text.split("\n", -1)) {
      points.add(readLine(line));
    }
    return points.getFirst().has("ahead") ? List.of(forecastOf(points)) : points;
  }

  private static ObjectNode readLine(String line) throws IOException {
    ObjectNode json = OutputDecoder.JSON.createObjectNode();
    ObjectNode tags = json.putObject("tags");
    int at = line.indexOf(',');
    for (Matcher tag = TAG.matcher(line).region(at, line.length()); tag.find(); at = tag.end()) {
      String name = tag.group(1).replaceAll("\\\\([,= ])", "$1");
      (OWN_TAGS.contains(name) ? json : tags)
          .put(name, tag.group(2).replaceAll("\\\\([,= ])", "$1"));
    }
    for (Matcher field = FIELD.matcher(line).region(at, line.length());
        field.find();
        at = field.end()) {
      String name = field.group(1);
      if (field.group(2) == null || name.equals("blame")) {
        json.set(
            name,
            OutputDecoder.JSON.readTree(
                field.group(2) == null ? field.group(3) : unescape(field.group(2))));
      } else {
        json.put(name, unescape(field.group(2)));
      }
    }
    if (at < line.length()) {
      json.put("ts", Math.floorDiv(Long.parseLong(line.substring(at + 1)), NANOS_A_MILLI));
    }
    return json;
  }

  private static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(found ->
            switch (found.group(1)) {
              case "n" -> "\n";
              case "r" -> "\r";
              default -> "$1";
            });
  }

  /** A forecast has a line for each step, at that step's time. */
  private static ObjectNode forecastOf(List<ObjectNode> steps) {
    ObjectNode forecast = steps.getFirst().deepCopy();
    for (String field : List.of("forecast", "lower", "upper")) {
      forecast.putArray(field).addAll(steps.stream().map(step -> step.path(field)).toList());
    }
    if (forecast.has("ts")) {
      long first = forecast.path("ts").asLong();
      double step =
          (steps.getLast().path("ts").asDouble() - (double) first) / Math.max(1, steps.size() - 1);
      forecast.put("step", step).put("ts", first - Math.round(step));
    }
    return forecast;
  }
}
