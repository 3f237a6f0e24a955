package io.tapline.align;

import io.tapline.channel.Block;
import io.tapline.channel.Control;
import io.tapline.channel.Input;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.config.Groups;
import io.tapline.config.Joins;
import io.tapline.filter.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides where an input goes. A channel's samples are copied to its group and to the junctions
 * that want them as x. They go straight to the channel itself, unless it needs an x on the way.
 */
public final class Router {
  /** Bounds the memory that a flood of names can take. */
  private static final int MAX_REMEMBERED = 1 << 17;

  /** The keys of the meetings that get copies, and of the one that gives it its x. */
  private record Route(List<String> copies, @Nullable String junction) {}

  private static final Route STRAIGHT = new Route(List.of(), null);

  private final Groups groups;
  private final Joins joins;
  private final Map<String, Route> routes = new HashMap<>();

  public Router(Groups groups, Joins joins) {
    this.groups = groups;
    this.joins = joins;
  }

  /** Whether a channel's samples go to any meeting. */
  public boolean aligns(String channel) {
    return !routeOf(channel).equals(STRAIGHT);
  }

  public void route(Input input, Consumer<Input> straight, Consumer<Routed> aligned) {
    Input bare = input instanceof Unordered unordered ? unordered.input() : input;
    if (bare instanceof Control control && control.toGroup() && !groups.isEmpty()) {
      aligned.accept(new Routed(Group.key(control.channel()), control, false));
      return;
    }
    if (!(bare instanceof Timed timed)) {
      straight.accept(input);
      return;
    }
    Route route = routeOf(timed.channel());
    if (route.junction == null) {
      straight.accept(input);
    }
    if (timed instanceof Sample sample) {
      send(sample, route, aligned);
    } else if (timed instanceof Block block) {
      int length = route.equals(STRAIGHT) ? 0 : block.values().length;
      for (int i = 0; i < length; i++) {
        send(sampleOf(block, i), route, aligned);
      }
    } else if (route.junction != null) {
      aligned.accept(new Routed(route.junction, timed, true));
    }
  }

  private static void send(Sample sample, Route route, Consumer<Routed> aligned) {
    for (String key : route.copies) {
      aligned.accept(new Routed(key, sample, false));
    }
    if (route.junction != null) {
      aligned.accept(new Routed(route.junction, sample, true));
    }
  }

  private static Sample sampleOf(Block block, int index) {
    return new Sample(
        block.channel(),
        block.timeOf(index),
        block.values()[index],
        Shape.OWN_PAST,
        Sample.NO_X,
        block.origin());
  }

  private Route routeOf(String channel) {
    Route route = routes.get(channel);
    if (route == null) {
      if (routes.size() == MAX_REMEMBERED) {
        routes.clear();
      }
      List<String> copies = new ArrayList<>();
      groups.of(channel).ifPresent(group -> copies.add(Group.key(group.name())));
      joins.junctionsOfSource(channel).forEach(name -> copies.add(Junction.key(name)));
      String junction = joins.of(channel).map(join -> Junction.key(join.junction())).orElse(null);
      route = new Route(List.copyOf(copies), junction);
      routes.put(channel, route);
    }
    return route;
  }
}
