/**
 * One channel as a state machine with no clock: samples in, results out. {@link
 * io.tapline.channel.Channel} runs one in plain Java.
 */
package io.tapline.channel;
