package io.tapline.channel;

/** What an input gives. */
public sealed interface Output permits Result, BlockResult, Forecast, Alarm, GroupResult, Reject {}
