package io.tapline.channel;

import io.tapline.episode.Episode.Change;
import io.tapline.episode.Symptom;
import java.util.Map;

/**
 * News of an episode: it has opened, become far more severe, or closed. It is an input too, as the
 * job passes a group's alarms through the step of the channels.
 *
 * @param channel the channel's name, or the group's
 * @param ofGroup which of the two it is
 * @param id the same for all records of one episode
 * @param state what has happened
 * @param n the result that caused this record, or else the latest
 * @param time that result's, or when a silence became too long
 * @param reason as judged so far
 * @param severity the episode's peak so far
 * @param accepted whether it has closed by becoming the new normal
 * @param value the sample's; NaN for a group, or if no sample caused this record
 * @param expected its prediction, or NaN
 * @param blame a group's channels with their shares, largest first
 * @param tags those of the channel's latest sample, or those that all of a group's members share
 */
public record Alarm(
    String channel,
    boolean ofGroup,
    String id,
    Change state,
    long n,
    long time,
    Symptom reason,
    double severity,
    boolean accepted,
    double value,
    double expected,
    Map<String, Double> blame,
    Map<String, String> tags)
    implements Input, Output {}
