package io.tapline.format.shape;

import io.tapline.channel.Reject;
import io.tapline.channel.Timed;
import io.tapline.format.Advice;
import io.tapline.format.SensorMix;
import io.tapline.format.tree.RecordTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps the first records of each channel, to say which field would part its sensors. */
final class MixWatch {
  /** Of all channels together. Later records cost nothing. */
  private static final int MAX_ROWS = 8192;

  private static final int MAX_FIELDS = 12;
  private static final int MAX_TEXT_BYTES = 100;
  private static final int MAX_DEPTH = 2;
  private static final int LEAST_ROWS = 4;

  private record Row(long time, double value, Map<String, String> fields) {}

  private final RecordTree tree;
  private final Scope scope;
  private final Advice advice;
  private final Map<String, List<Row>> channels = new HashMap<>();
  private int rowsLeft;

  MixWatch(RecordTree tree, Scope scope, Advice advice, boolean isOn) {
    this.tree = tree;
    this.scope = scope;
    this.advice = advice;
    rowsLeft = isOn ? MAX_ROWS : 0;
  }

  /** Takes the reading at a node, and the object that it is in. */
  void note(String channel, long time, int value, int object) {
    if (rowsLeft == 0) {
      return;
    }
    Map<String, String> fields = new LinkedHashMap<>();
    gather(object, "", value, MAX_DEPTH, fields);
    for (int steps = 0; steps < scope.depth(); steps++) {
      gather(scope.around(steps), "", value, 1, fields);
    }
    List<Row> rows = channels.computeIfAbsent(channel, _ -> new ArrayList<>());
    rows.add(new Row(time, tree.number(value), fields));
    // At 4, 6, 8, 12, 16 and so on.
    int odd = rows.size() >> Integer.numberOfTrailingZeros(rows.size());
    if (rows.size() >= LEAST_ROWS && odd <= 3) {
      judge(channel, rows);
    }
    if (--rowsLeft == 0) {
      channels.clear();
    }
  }

  private void gather(int object, String prefix, int value, int depth, Map<String, String> fields) {
    if (tree.kind(object) != RecordTree.OBJECT || depth == 0) {
      return;
    }
    int end = tree.after(object);
    for (int node = object + 1; node < end && fields.size() < MAX_FIELDS; node = tree.after(node)) {
      if (tree.nameTo(node) - tree.nameFrom(node) > MAX_TEXT_BYTES || node == value) {
        continue;
      }
      if (tree.isContainer(node)) {
        gather(node, prefix + tree.nameText(node) + ".", value, depth - 1, fields);
      } else if (isLabel(node)) {
        fields.putIfAbsent(prefix + tree.nameText(node), tree.text(node));
      }
    }
  }

  private boolean isLabel(int node) {
    return tree.to(node) - tree.from(node) <= MAX_TEXT_BYTES
        && (tree.kind(node) == RecordTree.TEXT
            || tree.number(node) == Math.rint(tree.number(node)));
  }

  private void judge(String channel, List<Row> rows) {
    List<Long> times =
        rows.getFirst().time == Timed.NO_TIME ? List.of() : rows.stream().map(Row::time).toList();
    double[] values = rows.stream().mapToDouble(Row::value).toArray();
    String best = null;
    for (String field : rows.getFirst().fields.keySet()) {
      List<String> labels = rows.stream().map(row -> row.fields.getOrDefault(field, "")).toList();
      boolean isText = !labels.getFirst().matches("[-\\d.]+|true|false");
      boolean isBetter =
          best == null || (SensorMix.isSensorName(field) && !SensorMix.isSensorName(best));
      // A few rows may suit any field by chance.
      boolean mayJudge = rows.size() >= 2 * LEAST_ROWS || SensorMix.isSensorName(field);
      if (isBetter && mayJudge && SensorMix.parts(field, labels, isText, times, values)) {
        best = field;
      }
    }
    if (best != null && advice.isDue("mix " + best)) {
      advice.say(
          "the channel %s looks like several sensors, which the field %s tells apart; name that in input.channel"
              .formatted(Reject.excerpt(channel), Reject.excerpt(best)));
    }
  }
}
