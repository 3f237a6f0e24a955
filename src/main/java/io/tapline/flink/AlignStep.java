package io.tapline.flink;

import io.tapline.align.Router;
import io.tapline.channel.Input;
import io.tapline.channel.Unordered;
import io.tapline.config.Groups;
import io.tapline.config.Joins;
import io.tapline.config.Settings;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * The job's step for groups and joins, between its source and its channels. Not part of the API,
 * since it needs that source's watermarks.
 */
public final class AlignStep {
  /** Names its state in savepoints. */
  public static final String UID = "tapline-align";

  /** Names its metrics. */
  public static final String NAME = "align";

  private static final OutputTag<Input> ALIGNED = new OutputTag<>("aligned", Tapline.INPUT_TYPE);

  private AlignStep() {}

  /** Each group's or junction's bytes, for the job and for Flink's State Processor API. */
  public static ValueStateDescriptor<byte[]> descriptor() {
    return new ValueStateDescriptor<>("meeting", BytePrimitiveArraySerializer.INSTANCE);
  }

  /** Gives the inputs of the channels, among them the groups' results and alarms. */
  public static DataStream<Input> addTo(DataStream<Input> inputs, Settings settings) {
    SingleOutputStreamOperator<Input> straight =
        inputs
            .process(new Routing(settings.groups(), settings.models().joins()), Tapline.INPUT_TYPE)
            .name("route")
            .uid("tapline-route");
    return straight.union(
        straight
            .getSideOutput(ALIGNED)
            .keyBy(Input::channel, Types.STRING)
            .transform(
                NAME,
                Tapline.INPUT_TYPE,
                new AlignOperator(
                    settings.groups(), settings.models().joins(), settings.job().retireAfter()))
            .uid(UID));
  }

  private static final class Routing extends ProcessFunction<Input, Input> {
    private static final long serialVersionUID = 1;

    private final Groups groups;
    private final Joins joins;
    private transient Router router;

    Routing(Groups groups, Joins joins) {
      this.groups = groups;
      this.joins = joins;
    }

    @Override
    public void open(OpenContext context) {
      router = new Router(groups, joins);
    }

    /** Even keyed inputs wait, since the other members may be in any partition. */
    @Override
    public void processElement(Input input, Context context, Collector<Input> straight) {
      router.route(
          input,
          straight::collect,
          routed -> context.output(ALIGNED, new Unordered(routed, System.currentTimeMillis())));
    }
  }
}
