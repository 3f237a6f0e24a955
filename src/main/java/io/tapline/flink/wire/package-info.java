/** The bytes of inputs and outputs, on the network and in state. */
package io.tapline.flink.wire;
