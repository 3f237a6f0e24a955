package io.tapline.config;

import static java.util.stream.Collectors.joining;

import io.tapline.filter.Shape;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which channels take their x from others: {@code x} and {@code x-age} in {@code channels}.
 *
 * <p>A channel and its sources meet at a junction. That is named by the variables which all its
 * sources' names have, since a source cannot tell its readers by any other.
 */
public final class Joins implements Serializable {
  private static final long serialVersionUID = 1;

  /** No joins at all. */
  public static final Joins NONE = new Joins(List.of());

  /**
   * One channel's x.
   *
   * @param junction where it meets its sources
   * @param sources their names
   * @param shape a reference signal, or so many regressors
   * @param maxAgeMillis an older value counts as missing
   */
  public record Join(String junction, List<String> sources, Shape shape, long maxAgeMillis) {}

  /** An entry of {@code channels}. One with no sources still hides the entries after it. */
  record JoinMatch(Glob match, List<Glob> sources, boolean reference, long maxAgeMillis)
      implements Serializable {
    static JoinMatch read(Section item) {
      List<Glob> sources = item.texts("x").stream().map(Glob::new).toList();
      Optional<Duration> maxAge = item.duration("x-age");
      Glob match = Glob.read(item);
      for (Glob source : sources) {
        if (!source.isTemplate() || source.toString().isEmpty()) {
          throw item.refuse("x", "must name whole channels, with no * or ?, not '" + source + "'");
        }
        if (!match.variables().containsAll(source.variables())) {
          throw item.refuse("x", "has a {name} in " + source + " that match does not have");
        }
      }
      if (sources.size() > Shape.MAX_REGRESSORS) {
        throw item.refuse("x", "may name at most " + Shape.MAX_REGRESSORS + " channels");
      }
      if (maxAge.isPresent() && sources.isEmpty()) {
        throw item.refuse("x-age", "needs x");
      }
      return new JoinMatch(
          match, sources, !item.isList("x"), maxAge.map(Duration::toMillis).orElse(Long.MAX_VALUE));
    }

    String junction(Map<String, String> values) {
      return match.variables().stream()
          .filter(name -> sources.stream().allMatch(source -> source.variables().contains(name)))
          .map(values::get)
          .collect(joining("/"));
    }

    Stream<String> junctionsOfSource(String channel) {
      return sources.stream().flatMap(source -> source.bind(channel).stream()).map(this::junction);
    }

    Optional<Join> join(String channel, Map<String, String> values) {
      // A channel would predict itself perfectly.
      List<String> names =
          sources.stream().map(x -> x.fill(values)).filter(x -> !x.equals(channel)).toList();
      if (names.isEmpty()) {
        return Optional.empty();
      }
      Shape shape = reference ? Shape.REFERENCE : Shape.regressors(names.size());
      return Optional.of(new Join(junction(values), names, shape, maxAgeMillis));
    }
  }

  private final JoinMatch[] entries;

  Joins(List<JoinMatch> entries) {
    this.entries = entries.toArray(JoinMatch[]::new);
  }

  public boolean isEmpty() {
    return Arrays.stream(entries).allMatch(entry -> entry.sources.isEmpty());
  }

  /** By the first entry that matches. */
  public Optional<Join> of(String channel) {
    for (JoinMatch entry : entries) {
      Optional<Map<String, String>> values = entry.match.bind(channel);
      if (values.isPresent()) {
        return entry.join(channel, values.get());
      }
    }
    return Optional.empty();
  }

  /** The junctions at which some channel may want this one's values. */
  public List<String> junctionsOfSource(String channel) {
    return Arrays.stream(entries).flatMap(e -> e.junctionsOfSource(channel)).distinct().toList();
  }
}
