package io.tapline.channel;

import java.util.Map;

/**
 * What one frame of a group gave. The job passes it through the step of the channels.
 *
 * @param group the group's name
 * @param n the group's count of results from 1, never reset
 * @param time that of the frame's last sample
 * @param severity how unusual the group is; an episode opens when this passes 1
 * @param alarm true when an episode opens
 * @param tags those that all of its members share
 */
public record GroupResult(
    String group, long n, long time, double severity, boolean alarm, Map<String, String> tags)
    implements Input, Output {
  @Override
  public String channel() {
    return group;
  }
}
