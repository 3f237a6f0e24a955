package io.tapline.flink.runtime;

import io.tapline.channel.Input;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/**
 * A keyed step that works on live objects, and writes them to keyed state once for each checkpoint
 * instead of once for each input. It is an operator, not a process function, because only an
 * operator may choose the current key. Not part of the API.
 */
public abstract class LiveStateOperator<T> extends AbstractStreamOperator<T>
    implements OneInputStreamOperator<Input, T> {
  private static final long serialVersionUID = 1;

  @Override
  protected final void setup(
      StreamTask<?, ?> task, StreamConfig config, Output<StreamRecord<T>> output) {
    super.setup(task, config, output);
    BackendCheck.requireReadable(task.getEnvironment(), config);
  }

  /** The key is set when state is read or written, which most inputs do not need. */
  @Override
  public final void setKeyContextElement(StreamRecord<Input> record) {}

  protected final HeapShare heapShare() {
    return HeapShare.of(getContainingTask().getEnvironment());
  }
}
