package io.tapline.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.RecordContext;
import io.tapline.format.json.JsonScanner;
import io.tapline.format.schema.Schemas;
import io.tapline.format.shape.ConnectEnvelope;
import io.tapline.format.tree.RecordTree;
import io.tapline.format.tree.TreeWriter;

/** Undoes what a converter has made of a key: quotes, an envelope, or a registry's framing. */
final class KeyDecoder {
  private final RecordTree tree = new RecordTree();
  private final TreeWriter writer = new TreeWriter(tree);
  private final JsonScanner scanner = new JsonScanner(tree);
  private final ConnectEnvelope connect = new ConnectEnvelope(tree);
  private final ChannelNameBuilder name = new ChannelNameBuilder();
  private final Schemas schemas;

  KeyDecoder(Schemas schemas) {
    this.schemas = schemas;
  }

  void decode(byte[] key, RecordContext context) {
    try {
      int node = schemas.parseKey(key, context, writer) ? RecordTree.ROOT : json(key);
      if (node != RecordTree.NONE) {
        context.setKey(joined(node).getBytes(UTF_8));
      }
    } catch (BadRecord fault) {
      context.spoilKey(fault.ofKey());
    }
  }

  /** The node of a JSON string or of an envelope's payload. Any other key stays as it is. */
  private int json(byte[] key) {
    if (key[0] != '"' && key[0] != '{') {
      return RecordTree.NONE;
    }
    try {
      scanner.parse(key, 0, key.length);
    } catch (BadRecord _) {
      return RecordTree.NONE;
    }
    int payload = connect.open(RecordTree.ROOT);
    return key[0] == '"' || payload != RecordTree.ROOT ? payload : RecordTree.NONE;
  }

  /** A key of several fields has their values, with slashes between. */
  private String joined(int key) throws BadRecord {
    name.keep(0);
    for (int node = key; node < tree.after(key); node++) {
      if (!tree.isContainer(node) && !tree.isBlank(node)) {
        tree.addText(node, name.slash());
      }
    }
    return name.name();
  }
}
