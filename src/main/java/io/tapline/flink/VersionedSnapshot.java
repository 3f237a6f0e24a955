package io.tapline.flink;

import io.tapline.flink.runtime.Incurable;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Records the format version beside a serializer's data, so that state from a newer release is
 * refused on restore rather than misread later. Savepoints name the subclasses: never rename them.
 */
abstract class VersionedSnapshot<T> implements TypeSerializerSnapshot<T> {
  /** Raised with any change to a state's bytes, so that an older release refuses it at once. */
  static final int VERSION = 3;

  @Override
  public final int getCurrentVersion() {
    return VERSION;
  }

  @Override
  public final void writeSnapshot(DataOutputView out) {}

  @Override
  public final void readSnapshot(int version, DataInputView in, ClassLoader loader) {
    Incurable.requireKnownFormat(version, VERSION);
  }

  @Override
  public final TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
      TypeSerializerSnapshot<T> old) {
    return old.getClass() == getClass()
        ? TypeSerializerSchemaCompatibility.compatibleAsIs()
        : TypeSerializerSchemaCompatibility.incompatible();
  }
}
