package io.tapline.channel;

/** What a record decodes to. */
public sealed interface Input permits Timed, Reject, Unordered, Alarm, GroupResult {
  /** The name that decides which worker takes this input. */
  String channel();
}
