/**
 * Channels as a step in any Flink job: {@link io.tapline.flink.Tapline} for the DataStream API and
 * {@link io.tapline.flink.TaplineFunction} for SQL.
 */
package io.tapline.flink;
