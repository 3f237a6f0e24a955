package io.tapline.job;

import io.tapline.channel.Input;
import io.tapline.channel.Unordered;
import io.tapline.config.InputSettings;
import io.tapline.flink.Tapline;
import io.tapline.order.Packet;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** The job's step that brings each Sparkplug edge node's messages together, and decodes them. */
public final class SparkplugStep {
  /** Names its metrics. */
  public static final String NAME = "sparkplug";

  /** Names its state in savepoints. */
  static final String UID = "tapline-sparkplug";

  private static final OutputTag<Input> PACKETS = new OutputTag<>("packets", Tapline.INPUT_TYPE);

  private SparkplugStep() {}

  static DataStream<Input> addTo(DataStream<Input> inputs, InputSettings settings) {
    SingleOutputStreamOperator<Input> others =
        inputs.process(new Parting(), Tapline.INPUT_TYPE).name("part").uid("tapline-part");
    return others.union(
        others
            .getSideOutput(PACKETS)
            .keyBy(Input::channel, Types.STRING)
            .transform(NAME, Tapline.INPUT_TYPE, new SparkplugOperator(settings))
            .uid(UID));
  }

  private static final class Parting extends ProcessFunction<Input, Input> {
    private static final long serialVersionUID = 1;

    @Override
    public void processElement(Input input, Context context, Collector<Input> others) {
      if ((input instanceof Unordered unordered ? unordered.input() : input) instanceof Packet) {
        context.output(PACKETS, input);
      } else {
        others.collect(input);
      }
    }
  }
}
