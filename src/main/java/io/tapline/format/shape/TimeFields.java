package io.tapline.format.shape;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.format.Advice;
import io.tapline.format.BadRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.time.DateOrder;
import io.tapline.format.time.LenientDateParser;
import io.tapline.format.time.TimeParser;
import io.tapline.format.tree.FieldPath;
import io.tapline.format.tree.MemberName;
import io.tapline.format.tree.RecordTree;
import java.util.ArrayList;
import java.util.List;

/** Finds the time of an object in a {@link RecordTree}. */
final class TimeFields {
  private static final MemberName TIME = new MemberName("time");
  private static final MemberName DATE = new MemberName("date");

  private final RecordTree tree;
  private final Scope scope;
  private final Advice advice;
  private final FieldPath[] fields;
  private final boolean areChosen;
  private final boolean areParts;
  private final TimeParser times;

  TimeFields(
      RecordTree tree,
      Scope scope,
      InputSettings settings,
      TimeParser.Numbers numbers,
      Advice advice) {
    this.tree = tree;
    this.scope = scope;
    this.advice = advice;
    InputSettings.Fields time = settings.time();
    List<String> names = time.isDefault() ? TimeParser.NAMES : time.names();
    fields =
        names.stream().filter(_ -> !time.isNone()).map(FieldPath::new).toArray(FieldPath[]::new);
    areChosen = !time.isDefault() && !time.isNone();
    areParts = areChosen && fields.length > 1;
    times = new TimeParser(settings, settings.timeUnit(), DateOrder.UNKNOWN, numbers);
  }

  /** The time of a reading, which is the Kafka record's if it names none. */
  long of(int object, RecordContext context) throws BadRecord {
    long time = named(object, context);
    if (time == Timed.NO_TIME && areChosen && advice.isDue("time")) {
      advice.say(
          "a record has no field %s, which input.time names, and so has no time of its own"
              .formatted(Reject.excerpt(fields[0].label)));
    }
    return time == Timed.NO_TIME ? context.time : time;
  }

  /** The time that an object or one around it names, or {@link Timed#NO_TIME}. */
  long named(int object, RecordContext context) throws BadRecord {
    times.expect(context.time);
    if (areParts) {
      return ofParts(object);
    }
    long time = within(object);
    for (int steps = 0; time == Timed.NO_TIME && steps < scope.depth(); steps++) {
      time = within(scope.around(steps));
    }
    return time;
  }

  private long within(int object) throws BadRecord {
    for (FieldPath field : fields) {
      int node = field.in(tree, object);
      if (tree.kind(node) == RecordTree.TEXT && node == tree.member(object, TIME)) {
        int date = tree.member(object, DATE);
        if (tree.kind(date) == RecordTree.TEXT && LenientDateParser.isTimeOfDay(tree.text(node))) {
          return times.of(tree.text(date) + " " + tree.text(node));
        }
      }
      if (tree.kind(node) != RecordTree.NULL && !isUnset(node)) {
        return parse(node);
      }
    }
    return Timed.NO_TIME;
  }

  /** Protobuf gives 0 for a number that was never set. */
  private boolean isUnset(int node) {
    return tree.number(node) == 0 && tree.kind(node) == RecordTree.NUMBER && tree.isUnwritten(node);
  }

  private long ofParts(int object) throws BadRecord {
    List<String> parts = new ArrayList<>();
    for (FieldPath field : fields) {
      int node = scope.find(field, object);
      if (tree.isContainer(node) || tree.isBlank(node)) {
        if (parts.isEmpty() && node == RecordTree.NONE) {
          return Timed.NO_TIME;
        }
        throw new BadRecord(
            Reason.BAD_TIME,
            "the field %s, which input.time names, is %s"
                .formatted(Reject.excerpt(field.label), tree.describe(node)));
      }
      parts.add(tree.text(node));
    }
    return times.ofParts(parts);
  }

  private long parse(int node) throws BadRecord {
    return switch (tree.kind(node)) {
      case RecordTree.ARRAY, RecordTree.OBJECT ->
          throw new BadRecord(
              Reason.BAD_TIME, "the time is " + tree.describe(node) + "; check input.time");
      case RecordTree.TIME -> TimeParser.checked((long) tree.number(node));
      case RecordTree.LOCAL_TIME -> times.ofWallClock(TimeParser.checked((long) tree.number(node)));
      case RecordTree.NUMBER ->
          times.of(tree.number(node), tree.bytes(), tree.from(node), tree.to(node));
      default -> times.of(tree.text(node));
    };
  }
}
