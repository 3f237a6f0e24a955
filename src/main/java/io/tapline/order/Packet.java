package io.tapline.order;

import io.tapline.channel.Origin;
import io.tapline.channel.Timed;

/**
 * A record that can only be decoded after the earlier ones of its sender, as Sparkplug's are.
 *
 * @param channel the sender, which stands in for a channel while it is shuffled and ordered
 * @param time when it was sent
 * @param origin where it came from
 * @param subject its MQTT topic
 * @param bytes its payload
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every byte.
public record Packet(String channel, long time, Origin origin, String subject, byte[] bytes)
    implements Timed {}
