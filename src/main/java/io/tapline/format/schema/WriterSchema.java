package io.tapline.format.schema;

import io.tapline.format.BadRecord;
import io.tapline.format.json.JsonScanner;
import io.tapline.format.tree.TreeWriter;
import org.jspecify.annotations.Nullable;

/**
 * The schema that a record was written with. Fields are then found by name, so schemas may evolve
 * in any way.
 */
interface WriterSchema {
  /** A JSON Schema adds nothing to what its JSON says. */
  WriterSchema JSON =
      (bytes, from, to, frame, out) ->
          new JsonScanner(out.tree).parseText(bytes, frame == null ? from : frame.start(from), to);

  /**
   * Parses a whole record into a tree.
   *
   * @param frame null if the record has none
   */
  void parse(byte[] bytes, int from, int to, @Nullable Frame frame, TreeWriter out)
      throws BadRecord;
}
