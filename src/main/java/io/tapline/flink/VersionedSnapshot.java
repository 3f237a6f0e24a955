package io.tapline.flink;

import io.tapline.channel.ChannelLayout;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Records the format version beside a serializer's data, so that state from a newer release is
 * refused on restore rather than misread later. Savepoints name the subclasses: never rename them.
 */
abstract class VersionedSnapshot<T> implements TypeSerializerSnapshot<T> {
  @Override
  public final int getCurrentVersion() {
    return ChannelLayout.VERSION;
  }

  @Override
  public final void writeSnapshot(DataOutputView out) {}

  @Override
  public final void readSnapshot(int version, DataInputView in, ClassLoader loader) {
    Incurable.requireKnownFormat(version);
  }

  @Override
  public final TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
      TypeSerializerSnapshot<T> old) {
    return old.getClass() == getClass()
        ? TypeSerializerSchemaCompatibility.compatibleAsIs()
        : TypeSerializerSchemaCompatibility.incompatible();
  }
}
