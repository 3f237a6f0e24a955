package io.tapline.local;

import io.tapline.align.GroupSummary;
import io.tapline.config.TaplineException;
import io.tapline.flink.AlignStep;
import io.tapline.flink.ChannelState;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.SavepointReader;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableFunction;

/** Reads channels and groups out of a snapshot, with Flink's State Processor API. */
public final class SavedState {
  /** A savepoint larger than this part of the heap is read by way of RocksDB. */
  private static final int HEAP_SHARE = 4;

  private SavedState() {}

  /** Gives the name and bytes of each channel of the operator with that uid. */
  public static void readChannels(
      StoredSnapshot snapshot, String uid, BiConsumer<String, byte[]> channels) {
    read(snapshot, uid, new Reader<>(ChannelState.descriptor(), ChannelState::bytes), channels);
  }

  /** Gives each group that has members. */
  public static void readGroups(StoredSnapshot snapshot, Consumer<GroupSummary> groups) {
    if (statesOf(snapshot, OperatorIdentifier.forUid(AlignStep.UID)).findAny().isPresent()) {
      read(
          snapshot,
          AlignStep.UID,
          new Reader<>(AlignStep.descriptor(), bytes -> bytes),
          (key, state) -> GroupSummary.of(key, state).ifPresent(groups));
    }
  }

  private static void read(
      StoredSnapshot snapshot, String uid, Reader<?> reader, BiConsumer<String, byte[]> states) {
    OperatorIdentifier operator = OperatorIdentifier.forUid(uid);
    Configuration options = LocalFlink.options(Map.of());
    options.set(
        StateBackendOptions.STATE_BACKEND,
        needsRocksDb(snapshot, operator) ? "rocksdb" : "hashmap");
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, options);
    try (CloseableIterator<Tuple2<String, byte[]>> saved =
        SavepointReader.read(env, LocalFlink.location(snapshot.path()))
            .readKeyedState(
                operator,
                reader,
                Types.STRING,
                Types.<Tuple2<String, byte[]>>TUPLE(
                    Types.STRING, Types.PRIMITIVE_ARRAY(Types.BYTE)))
            .executeAndCollect()) {
      saved.forEachRemaining(state -> states.accept(state.f0, state.f1));
    } catch (Exception e) {
      throw new TaplineException("cannot read the saved channels: " + Causes.root(e), e);
    }
  }

  /**
   * A checkpoint can be read only by the backend that wrote it, a canonical savepoint by either.
   */
  private static boolean needsRocksDb(StoredSnapshot snapshot, OperatorIdentifier operator) {
    List<KeyedStateHandle> handles =
        statesOf(snapshot, operator)
            .flatMap(state -> state.getStates().stream())
            .flatMap(subtask -> subtask.getManagedKeyedState().stream())
            .toList();
    long savepointBytes =
        handles.stream()
            .filter(SavepointKeyedStateHandle.class::isInstance)
            .mapToLong(KeyedStateHandle::getStateSize)
            .sum();
    return handles.stream().anyMatch(IncrementalKeyedStateHandle.class::isInstance)
        || savepointBytes > Runtime.getRuntime().maxMemory() / HEAP_SHARE;
  }

  private static Stream<OperatorState> statesOf(
      StoredSnapshot snapshot, OperatorIdentifier operator) {
    return snapshot.metadata().getOperatorStates().stream()
        .filter(state -> state.getOperatorID().equals(operator.getOperatorId()));
  }

  private static final class Reader<T>
      extends KeyedStateReaderFunction<String, Tuple2<String, byte[]>> {
    private static final long serialVersionUID = 1;

    private final ValueStateDescriptor<T> descriptor;
    private final SerializableFunction<T, byte[]> toBytes;
    private transient ValueState<T> state;

    Reader(ValueStateDescriptor<T> descriptor, SerializableFunction<T, byte[]> toBytes) {
      this.descriptor = descriptor;
      this.toBytes = toBytes;
    }

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(descriptor);
    }

    @Override
    public void readKey(String name, Context context, Collector<Tuple2<String, byte[]>> out)
        throws Exception {
      out.collect(Tuple2.of(name, toBytes.apply(state.value())));
    }
  }
}
